package org.shardscope.engine.catalog;

import java.util.List;

/**
 * A view's definition.
 *
 * @param columns the names of its columns; empty if they are those of the query
 */
public record View(String name, List<String> columns, String selectSql) {}
