slice_name: Running
viz_type: big_number_total
params: {viz_type: big_number_total, metric: running, y_axis_format: ',d', header_font_size: 0.6}
uuid: c94bbf3d-7cc3-588f-98d9-fed158f529a6
dataset_uuid: f5ca195b-4f26-5a9b-9527-6166975c1304
version: 1.0.0
