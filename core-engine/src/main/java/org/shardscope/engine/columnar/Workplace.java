package org.shardscope.engine.columnar;

import org.duckdb.DuckDBConnection;

/** What learners work with: the connection whose transaction they share, and a way to wake its thread. */
record Workplace(Database database, DuckDBConnection store, Runnable wake) {}
