dashboard_title: Experiments
slug: liftwell
published: true
uuid: e9b4379f-83d5-5b58-9a63-198f3176a99a
position:
  DASHBOARD_VERSION_KEY: v2
  ROOT_ID:
    type: ROOT
    id: ROOT_ID
    children: [GRID_ID]
  GRID_ID:
    type: GRID
    id: GRID_ID
    parents: [ROOT_ID]
    children: [ROW-0, ROW-1, ROW-2, ROW-3]
  ROW-0:
    type: ROW
    id: ROW-0
    parents: [ROOT_ID, GRID_ID]
    children: [CHART-running, CHART-win_rate, CHART-days_to_decision]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-running:
    type: CHART
    id: CHART-running
    parents: [ROOT_ID, GRID_ID, ROW-0]
    children: []
    meta: {chartId: 1, uuid: c94bbf3d-7cc3-588f-98d9-fed158f529a6, width: 4, height: 16}
  CHART-win_rate:
    type: CHART
    id: CHART-win_rate
    parents: [ROOT_ID, GRID_ID, ROW-0]
    children: []
    meta: {chartId: 2, uuid: 79142801-fce5-5cf4-ade6-983124786f3b, width: 4, height: 16}
  CHART-days_to_decision:
    type: CHART
    id: CHART-days_to_decision
    parents: [ROOT_ID, GRID_ID, ROW-0]
    children: []
    meta: {chartId: 3, uuid: 7a90e6a1-d162-5607-a842-9f3574e9d578, width: 4, height: 16}
  ROW-1:
    type: ROW
    id: ROW-1
    parents: [ROOT_ID, GRID_ID]
    children: [CHART-decisions]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-decisions:
    type: CHART
    id: CHART-decisions
    parents: [ROOT_ID, GRID_ID, ROW-1]
    children: []
    meta: {chartId: 4, uuid: aa745efd-f87e-5975-908a-6d2d554f1349, width: 12, height: 45}
  ROW-2:
    type: ROW
    id: ROW-2
    parents: [ROOT_ID, GRID_ID]
    children: [CHART-results, CHART-chance_of_best]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-results:
    type: CHART
    id: CHART-results
    parents: [ROOT_ID, GRID_ID, ROW-2]
    children: []
    meta: {chartId: 5, uuid: f2017a03-d97e-5930-a7dc-022f58028e93, width: 7, height: 42}
  CHART-chance_of_best:
    type: CHART
    id: CHART-chance_of_best
    parents: [ROOT_ID, GRID_ID, ROW-2]
    children: []
    meta: {chartId: 6, uuid: 981a0617-757e-5d01-86c3-522bac28b6c6, width: 5, height: 42}
  ROW-3:
    type: ROW
    id: ROW-3
    parents: [ROOT_ID, GRID_ID]
    children: [CHART-lift_over_time, CHART-health]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-lift_over_time:
    type: CHART
    id: CHART-lift_over_time
    parents: [ROOT_ID, GRID_ID, ROW-3]
    children: []
    meta: {chartId: 7, uuid: f438f6b2-c21d-5762-8e08-95d5a04186e8, width: 7, height: 52}
  CHART-health:
    type: CHART
    id: CHART-health
    parents: [ROOT_ID, GRID_ID, ROW-3]
    children: []
    meta: {chartId: 8, uuid: 56ec819b-7ca4-53e2-9b45-e9a9bb188a81, width: 5, height: 52}
metadata:
  cross_filters_enabled: false
  native_filter_configuration:
  - id: NATIVE_FILTER-experiment
    name: Experiment
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - datasetUuid: f0a8820f-004a-5eea-865d-4b006d0d3c0f
      column: {name: experiment}
    controlValues: {multiSelect: false, enableEmptyFilter: true, defaultToFirstItem: true}
    requiredFirst: true
    defaultDataMask:
      extraFormData: {}
      filterState: {}
    cascadeParentIds: []
    scope:
      rootPath: [ROOT_ID]
      excluded: [1, 2, 3, 4]
version: 1.0.0
