package org.shardscope.engine.catalog.schema;

import java.util.List;

/**
 * A view's definition.
 *
 * @param columns the names of its columns; empty if they are those of the query
 */
public record ViewSchema(String name, List<String> columns, String selectSql) {}
