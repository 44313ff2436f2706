package org.shardscope.engine.binlog;

import java.util.List;

/** A table as it was when a change was logged. The columns take in invisible and generated ones. */
public record LoggedTable(String schema, String name, List<String> columns) {}
