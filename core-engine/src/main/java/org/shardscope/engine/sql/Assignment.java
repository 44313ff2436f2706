package org.shardscope.engine.sql;

import org.shardscope.engine.sql.Expression.Column;

/** {@code column = value} in UPDATE or ON DUPLICATE KEY UPDATE. */
public record Assignment(Column column, Expression value) {}
