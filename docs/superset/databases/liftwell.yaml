database_name: Liftwell
sqlalchemy_uri: postgresql+psycopg2://dashboards:XXXXXXXXXX@localhost:5432/analytics
expose_in_sqllab: true
extra: {}
uuid: 2f6d44a0-6adb-52f1-9570-8c702b87a772
version: 1.0.0
