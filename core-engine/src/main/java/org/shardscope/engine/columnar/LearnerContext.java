package org.shardscope.engine.columnar;

import org.duckdb.DuckDBConnection;

/** What learners work with: the connection whose transaction they share, and a way to wake its thread. */
record LearnerContext(ColumnDatabase database, DuckDBConnection store, Runnable wake) {}
