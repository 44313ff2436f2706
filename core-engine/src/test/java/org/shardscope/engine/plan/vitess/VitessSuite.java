package org.shardscope.engine.plan.vitess;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.testing.JudgedCluster;

/** The tables in a folder of resources: a sharded keyspace {@code app} and an unsharded one, {@code side}. */
record VitessSuite(PlanContext context) {
    static final String STORE = "vitess/";
    static final String DESK = "vitess/desk/";

    static VitessSuite on(String folder, ServerKind server) {
        Map<String, Schema> schemas = JudgedCluster.statements(folder + "schema.sql").stream()
                .collect(Collectors.groupingBy(
                        sql -> sql.contains(" side.") ? "side" : "app",
                        Collectors.collectingAndThen(
                                Collectors.joining("\n"),
                                script -> SchemaScript.parse(script.replace(" side.", " "), Dialect.of(server)))));
        VSchemaDocument vschemas = VSchemaDocument.parse(JudgedCluster.resource(folder + "vschema.json"), "app");
        return new VitessSuite(PlanContext.offline(vschemas.toCatalog(server, 2, schemas), "app"));
    }

    List<VitessFinding> findings(String line, VitessVersion version) {
        return Stream.of(line.split(Verdict.THEN, -1))
                .flatMap(sql -> VitessAnalysis.of(Parser.parse(sql, context.dialect()), sql, context, version).stream())
                .toList();
    }
}
