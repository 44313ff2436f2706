package org.shardscope.engine.wire;

import java.util.List;
import org.shardscope.engine.value.ColumnDefinition;

/** What a server says of a statement without running it. */
public record Description(List<ColumnDefinition> parameters, List<ColumnDefinition> columns) {}
