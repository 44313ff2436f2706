package org.shardscope.app.collation.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.shardscope.app.collation.server.SessionSource;
import org.shardscope.app.collation.server.TextSchema;
import org.shardscope.app.collation.text.Escapes;
import org.shardscope.app.ui.Words;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.engine.value.ErrorCode;

/** The findings on one database or keyspace. An audit reads definitions, and no rows. */
public record Audit(TextSchema schema, List<AuditFinding> findings) {
    public static Audit run(SessionSource sessions, String database) throws SqlFailure {
        return run(sessions, database, Set.of());
    }

    /** Each table's vindex takes a query, which is spared for tables that are known to have no text in their sharding key. */
    public static Audit run(SessionSource sessions, String database, Set<String> notShardedByText) throws SqlFailure {
        try (SqlSession session = sessions.open(database)) {
            TextSchema schema = TextSchema.read(session, database);
            List<AuditFinding> findings = new ArrayList<>();
            if (!schema.shards().isEmpty()) {
                findings.addAll(shardingKeys(session, schema, table -> !notShardedByText.contains(table.name())));
            }
            findings.addAll(new MixedCollations(schema).find());
            return new Audit(schema, List.copyOf(findings));
        }
    }

    public static List<AuditFinding> shardingKeys(
            SqlSession session, TextSchema schema, Predicate<TableStructure> wanted) throws SqlFailure {
        List<AuditFinding> findings = new ArrayList<>();
        for (List<String> row : TextRows.read(session, "SHOW VSCHEMA TABLES")) {
            Optional<TableStructure> table = schema.table(row.getFirst()).filter(wanted);
            if (table.isPresent() && table.get().columns().stream().anyMatch(Column::isText)) {
                vindexes(session, row.getFirst()).stream()
                        .findFirst()
                        .ifPresent(primary -> findings.addAll(new ShardingKey(schema, table.get(), primary).audit()));
            }
        }
        return findings;
    }

    /** vtgate also lists the tables that it has only found on the shards, and then says that they do not exist. */
    public static List<List<String>> vindexes(SqlSession session, String table) throws SqlFailure {
        try {
            return TextRows.read(session, "SHOW VSCHEMA VINDEXES ON " + SqlSession.quoteName(table));
        } catch (SqlFailure failure) {
            if (failure.code() != ErrorCode.NO_SUCH_TABLE.number()) {
                throw failure;
            }
            return List.of();
        }
    }

    public String summary() {
        long textColumns = schema.tables().stream()
                .flatMap(table -> table.columns().stream())
                .filter(Column::isText)
                .count();
        return "%s in %s of %s."
                .formatted(
                        findings.isEmpty() ? "Nothing found" : Words.count(findings.size(), "finding"),
                        Words.count(textColumns, "text column"),
                        Words.count(schema.tables().size(), "table"));
    }

    public String report() {
        List<String> lines = new ArrayList<>();
        for (AuditFinding finding : findings) {
            lines.add(finding.kind().label() + ": " + finding.subject());
            finding.columns().forEach(column -> lines.add("  " + column));
            lines.add("  " + finding.problem());
            finding.example().ifPresent(example -> lines.add("  " + example));
            lines.add("");
        }
        lines.add(summary());
        return lines.stream().map(Escapes::escapeInvisible).collect(Collectors.joining("\n"));
    }
}
