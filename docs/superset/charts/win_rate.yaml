slice_name: Win rate
viz_type: big_number_total
params: {viz_type: big_number_total, metric: win rate, y_axis_format: .0%, header_font_size: 0.6}
uuid: 79142801-fce5-5cf4-ade6-983124786f3b
dataset_uuid: 1c3156b4-3870-5e83-82dc-ae0afb9a8887
version: 1.0.0
