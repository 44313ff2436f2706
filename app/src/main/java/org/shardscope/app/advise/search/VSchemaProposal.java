package org.shardscope.app.advise.search;

import java.util.List;
import java.util.Map;
import org.shardscope.engine.catalog.VSchema;

/**
 * A VSchema that the search found.
 *
 * @param title names its main key
 * @param addedTables the statements that make its lookup and sequence tables
 */
public record VSchemaProposal(
        String title, Map<String, TableSharding> placements, VSchema vschema, List<String> addedTables) {}
