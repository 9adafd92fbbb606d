slice_name: Median days to a decision
viz_type: big_number_total
params: {viz_type: big_number_total, metric: median days, y_axis_format: ',.0f', header_font_size: 0.6}
uuid: 7a90e6a1-d162-5607-a842-9f3574e9d578
dataset_uuid: 1c3156b4-3870-5e83-82dc-ae0afb9a8887
version: 1.0.0
