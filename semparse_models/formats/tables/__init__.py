"""Users' tables, as CSV, TSV and Excel workbooks."""
