"""The report: one web page that can be published as it is."""
