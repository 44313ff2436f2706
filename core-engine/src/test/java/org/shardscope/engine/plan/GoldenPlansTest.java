package org.shardscope.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.testing.JudgedCluster;
import org.shardscope.engine.value.SqlError;

/**
 * Plans with no server. In {@code plans/SUITE/*.txt} each statement has a line, and its plan or refusal is indented
 * below it; the tables are those of {@code SUITE/schema.sql}. {@code -Dplans.rewrite} writes the plans anew.
 */
final class GoldenPlansTest {
    private static final Path PLANS = Path.of("src/test/resources/plans");
    private static final String INDENT = "    ";

    static List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(PLANS)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("files")
    void plansAreAsWritten(Path file) throws IOException {
        PlanContext context = context(file.getParent().getFileName().toString());
        List<String> written = Files.readAllLines(file);
        List<String> planned = new ArrayList<>();
        for (String line : written) {
            if (!line.startsWith(INDENT)) {
                planned.add(line);
                if (!line.isBlank() && !line.startsWith("--")) {
                    plan(line, context, planned);
                }
            }
        }
        if (System.getProperty("plans.rewrite") != null) {
            Files.write(file, planned);
        }
        assertThat(file)
                .as("If the new plans are right, keep them with -Dplans.rewrite")
                .hasContent(String.join("\n", planned));
    }

    private static PlanContext context(String suite) {
        Map<String, StringBuilder> scripts = new TreeMap<>();
        for (String sql : JudgedCluster.statements(suite + "/schema.sql")) {
            if (Parser.parse(sql) instanceof Statement.Ddl ddl) {
                String keyspace = ddl.names().getFirst().schema();
                scripts.computeIfAbsent(keyspace == null ? JudgedCluster.KEYSPACE : keyspace, _ -> new StringBuilder())
                        .append(sql)
                        .append(";\n");
            }
        }
        Map<String, Schema> schemas = new HashMap<>();
        scripts.forEach(
                (keyspace, script) -> schemas.put(keyspace, SchemaScript.parse(script.toString(), Dialect.MARIADB)));
        VSchemaDocument vschemas =
                VSchemaDocument.parse(JudgedCluster.resource(suite + "/vschema.json"), JudgedCluster.KEYSPACE);
        return PlanContext.offline(vschemas.toCatalog(ServerKind.MARIADB, 2, schemas), JudgedCluster.KEYSPACE);
    }

    private static void plan(String sql, PlanContext context, List<String> lines) {
        try {
            print(
                    Planner.plan(Parser.parse(sql, context.dialect()), null, context)
                            .describe(),
                    INDENT,
                    lines);
        } catch (SqlError refusal) {
            lines.add(INDENT + "error " + refusal.code() + ": " + refusal.getMessage());
        }
    }

    private static void print(PlanDescription node, String indent, List<String> lines) {
        StringBuilder line = new StringBuilder();
        node.toMap().forEach((key, value) -> {
            switch (key) {
                case "Inputs" -> {}
                case "InputName" -> line.append(' ').append(value).append(':');
                case "OperatorType", "Variant" -> line.append(' ').append(value);
                case "Keyspace" -> line.append(" in ").append(((Map<?, ?>) value).get("Name"));
                default -> line.append(" | ").append(key).append(": ").append(value);
            }
        });
        lines.add(indent + line.substring(1).replace("\n", "\\n").stripTrailing());
        node.inputs().forEach(input -> print(input, indent + "  ", lines));
    }
}
