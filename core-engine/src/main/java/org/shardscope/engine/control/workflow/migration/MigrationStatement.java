package org.shardscope.engine.control.workflow.migration;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.gateway.Gateway;
import org.shardscope.engine.gateway.schema.KeyTrial;
import org.shardscope.engine.gateway.schema.ManagedChanges;
import org.shardscope.engine.gateway.schema.SchemaChanges;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.ObjectKind;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.value.SqlError;

/** A migration's statement, read under its client's sql_mode. */
final class MigrationStatement {
    /** These act on rows or files, which an empty copy of the table does not have. */
    private static final Set<String> PARTITION_VERBS = Set.of(
            "add",
            "drop",
            "truncate",
            "exchange",
            "convert",
            "discard",
            "import",
            "coalesce",
            "reorganize",
            "rebuild",
            "optimize",
            "analyze",
            "check",
            "repair");

    private final ManagedChanges.Submission submission;
    private final Dialect dialect;
    private final Ddl ddl;

    MigrationStatement(ManagedChanges.Submission submission, ServerKind server) {
        this.submission = submission;
        dialect = dialect(server, submission.settings().getOrDefault("sql_mode", ""));
        if (!(Parser.parse(submission.sql(), dialect) instanceof Ddl parsed)
                || parsed.names().isEmpty()) {
            throw SqlError.unsupported("a schema change that is not DDL: " + submission.sql());
        }
        ddl = parsed;
    }

    static Dialect dialect(ServerKind server, String sqlMode) {
        String modes = sqlMode.isEmpty() ? "" : ((Literal) Parser.parseExpression(sqlMode, Dialect.DEFAULT)).value();
        return Dialect.of(server).withSqlMode(modes);
    }

    Ddl ddl() {
        return ddl;
    }

    TableName table() {
        return new TableName(submission.keyspace(), ddl.names().getFirst().name());
    }

    Set<TableName> tables() {
        return ddl.names().stream()
                .map(name -> new TableName(submission.keyspace(), name.name()))
                .collect(Collectors.toSet());
    }

    /** What it does to columns. */
    DdlDetail.AlterTable columns() {
        return ddl.detail() instanceof DdlDetail.AlterTable alter ? alter : DdlDetail.AlterTable.NOTHING;
    }

    /** The client's settings, as one SET. */
    String settings() {
        return Stream.of("sql_mode", "time_zone")
                .map(name -> name + " = " + submission.settings().getOrDefault(name, "DEFAULT"))
                .collect(joining(", ", "SET ", ""));
    }

    /** Whether the statement runs as it is when its turn comes, since it copies no rows. */
    boolean isImmediate() {
        boolean altersTable = ddl.detail() instanceof DdlDetail.AlterTable || ddl.kind() == ObjectKind.INDEX;
        List<String> words =
                Lexeme.scan(ddl.text(), dialect).stream().map(Lexeme::key).toList();
        boolean onPartitions = IntStream.range(1, words.size())
                .anyMatch(i -> Set.of("partition", "tablespace").contains(words.get(i))
                        && PARTITION_VERBS.contains(words.get(i - 1)));
        return !altersTable
                || onPartitions
                || submission.strategy().name().equals("mysql")
                || (columns().newName() != null && !words.contains(","));
    }

    /** @throws SqlError if the keyspace could not take the statement, or it cannot be run on a copy */
    void check(Catalog catalog) {
        Keyspace keyspace = catalog.keyspace(submission.keyspace());
        SchemaChanges.check(ddl, keyspace, catalog);
        if (ddl.detail() instanceof CreateTable create
                && create.asSelect() != null
                && keyspace.shards().size() > 1) {
            throw refusal("fills it from a SELECT");
        }
        if (ddl.temporary()
                || ddl.names().stream()
                        .anyMatch(
                                name -> name.schema() != null && !name.schema().equals(keyspace.name()))) {
            throw SqlError.unsupported("a migration of a temporary table, or of one outside " + keyspace);
        }
        if (isImmediate()) {
            return;
        }
        if (columns().newName() != null) {
            throw refusal("renames the table and changes it too");
        }
        if (Lexeme.scan(ddl.text(), dialect).stream()
                .map(Lexeme::key)
                .takeWhile(word -> !word.equals("table"))
                .anyMatch("ignore"::equals)) {
            throw refusal("has IGNORE, and so may drop rows");
        }
        if (Lexeme.scan(ddl.text(), dialect).stream()
                .anyMatch(word -> word.key().equals("references"))) {
            throw refusal("adds a foreign key");
        }
        if (columns().added().stream().anyMatch(ColumnSpec::autoIncrement)) {
            throw refusal("adds an AUTO_INCREMENT column");
        }
    }

    SqlError refusal(String which) {
        return SqlError.unsupported(
                "an online change of %s that %s. Use the direct strategy".formatted(table(), which));
    }

    /** The statement with no keyspace before the table's name, so that it acts in the connection's database. */
    String unqualified() {
        return ddl.withoutQualifier(submission.keyspace(), dialect);
    }

    /** Fails unless the rows of all shards together fit the table's new keys. Clients must be held. */
    void checkKeys(Gateway gateway) {
        gateway.checkKeys(
                new KeyTrial(ddl, gateway.catalog(), submission.keyspace(), dialect),
                new ConnectionSettings(false, submission.settings()));
    }
}
