"""Runs students' code in other processes. Keys and comparisons never leave the parent.

The parent (`script`, `runner`) asks the fork server (`server`) for a worker, which applies the
sandbox (`isolation`) and then takes one of three `roles`: it serves requests in Python (`worker`),
executes R to serve them (`r/`), or runs the self-test. They exchange only `messages`.
Packs supply the libraries, models and data sets of their subject through `environment`.
"""
