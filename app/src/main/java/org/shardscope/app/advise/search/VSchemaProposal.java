package org.shardscope.app.advise.search;

import java.util.List;
import java.util.Map;
import org.shardscope.engine.catalog.VSchemaDocument;

/**
 * VSchemas that the search found.
 *
 * @param title names their main key
 * @param addedTables by keyspace, the statements that make the lookup and sequence tables
 */
public record VSchemaProposal(String title, VSchemaDocument vschemas, Map<String, List<String>> addedTables) {}
