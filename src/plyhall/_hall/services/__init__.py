"""The hall's services. Each module or package here names its class as `SERVICE`."""
