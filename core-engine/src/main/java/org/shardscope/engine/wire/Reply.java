package org.shardscope.engine.wire;

/** What a statement gives when it succeeds. A failure is a {@link org.shardscope.engine.value.SqlError}. */
public sealed interface Reply permits Ok, RowStream {}
