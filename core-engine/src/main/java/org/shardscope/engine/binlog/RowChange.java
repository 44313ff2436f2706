package org.shardscope.engine.binlog;

import org.jspecify.annotations.Nullable;
import org.shardscope.engine.wire.Row;

/**
 * One row inserted, updated or deleted. Cells follow {@link LoggedTable#columns()}, and are what a SELECT gives with
 * no result conversion and the time zone +00:00, except that: floating-point numbers have all their digits, in Java's
 * notation; ZEROFILL is not applied; MySQL's JSON has no spaces; MariaDB's UUID and INET types are raw bytes.
 *
 * @param before null for an insert
 * @param after null for a delete
 */
public record RowChange(
        LoggedTable table, @Nullable Row before, @Nullable Row after) {}
