#!/usr/bin/env python3
"""A batch job that obeys the throttler, written with nothing of Shardscope's. Needs PyMySQL.

20 writers insert into the sample's backfill table, which is emptied before and after. Watch the Monitor meanwhile.
"""
import argparse
import json
import random
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pymysql

WRITERS, BATCH_ROWS, SECONDS = 20, 1000, 30

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("endpoints", type=argparse.FileType(encoding="utf-8"), help="a running cluster's endpoints.json")
parser.add_argument("--rows", type=int, default=4_000_000, help=f"stop at this many, or else after {SECONDS} s")
arguments = parser.parse_args()
with arguments.endpoints as file:
    endpoints = json.load(file)
primaries = [tablet["http"] for tablet in endpoints["tablets"] if tablet["type"] == "PRIMARY"]
http = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def granted(primary):
    try:
        with http.open(primary + "/throttler/check?app=script", timeout=2) as reply:
            return json.load(reply)["StatusCode"] == 200
    except OSError:  # HTTP 429 among them
        return False


def connect():
    return pymysql.connect(**endpoints["mysql"], database="shop", autocommit=True)


def write(writer):
    batches = 0
    with connect() as connection, connection.cursor() as cursor:
        while time.monotonic() < deadline and (batches * WRITERS + writer) * BATCH_ROWS < arguments.rows:
            if not all(map(granted, primaries)):
                time.sleep(1)
                continue
            first = (batches * WRITERS + writer) * BATCH_ROWS
            rows = ",".join(f"({first + i},{random.getrandbits(31)})" for i in range(BATCH_ROWS))
            cursor.execute("INSERT INTO backfill (id, token) VALUES " + rows)
            batches += 1
    return batches * BATCH_ROWS


def empty_table():
    with connect() as connection, connection.cursor() as cursor:
        cursor.execute("SHOW CREATE TABLE backfill")
        if "Scratch rows of the Shardscope backfill" not in cursor.fetchone()[1]:
            sys.exit("The table backfill is not the sample's.")
        cursor.execute("TRUNCATE TABLE backfill")


empty_table()
deadline = time.monotonic() + SECONDS
try:
    with ThreadPoolExecutor(WRITERS) as pool:
        print(f"Wrote {sum(pool.map(write, range(WRITERS))):,} rows.")
finally:
    empty_table()
