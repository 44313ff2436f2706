package org.shardscope.app.across;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression.Table;
import org.shardscope.engine.value.SqlError;

/**
 * A query whose tables are named {@code connection.keyspace.table}.
 *
 * @param sql the query as typed, with each such table in a database of its own on the joining server
 * @param tree that text, parsed
 */
public record CrossQuery(String sql, Statement tree, List<Part> parts) {
    /** One mention of a table. {@code database} holds its copy. */
    public record Part(String connection, String keyspace, String table, String database) {
        @Override
        public String toString() {
            return Stream.of(connection, keyspace, table)
                    .map(Printer::identifier)
                    .collect(joining("."));
        }
    }

    private record Mention(Part part, int start, int end) {}

    /** Empty for a statement that names no table in three parts, which is its own server's to answer. */
    public static Optional<CrossQuery> find(String sql, Dialect dialect) {
        List<Mention> mentions = mentions(Lexeme.scan(sql, dialect));
        if (mentions.isEmpty()) {
            return Optional.empty();
        }
        try {
            // A column can have three parts too, and only the parser can tell which is which.
            Set<String> tables = Rewriter.find(Parser.parse(replace(sql, mentions), dialect), Table.class).stream()
                    .flatMap(table -> Stream.ofNullable(table.name().schema()))
                    .collect(Collectors.toSet());
            List<Mention> kept = mentions.stream()
                    .filter(mention -> tables.contains(mention.part().database()))
                    .toList();
            String text = replace(sql, kept);
            return kept.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new CrossQuery(
                            text,
                            Parser.parse(text, dialect),
                            kept.stream().map(Mention::part).toList()));
        } catch (SqlError _) {
            return Optional.empty();
        }
    }

    private static List<Mention> mentions(List<Lexeme> lexemes) {
        List<Mention> found = new ArrayList<>();
        for (int i = 0; i + 4 < lexemes.size(); i++) {
            List<Lexeme> name = lexemes.subList(i, i + 5);
            if (name.get(0).isName()
                    && name.get(1).key().equals(".")
                    && name.get(2).isName()
                    && name.get(3).key().equals(".")
                    && name.get(4).isName()) {
                Part part = new Part(
                        name.get(0).value(), name.get(2).value(), name.get(4).value(), "_part" + (found.size() + 1));
                found.add(new Mention(part, name.get(0).start(), name.get(2).end()));
                i += 4;
            }
        }
        return found;
    }

    private static String replace(String sql, List<Mention> mentions) {
        StringBuilder text = new StringBuilder(sql);
        mentions.reversed()
                .forEach(mention -> text.replace(
                        mention.start(),
                        mention.end(),
                        SqlSession.quoteName(mention.part().database())));
        return text.toString();
    }

    /** Whether it asks for the plan, by EXPLAIN or VEXPLAIN PLAN. */
    boolean explains() {
        return !(tree instanceof Query);
    }

    /** Fails unless it only reads, and only from tables in three parts. */
    Query query() throws SqlFailure {
        Statement inner =
                switch (tree) {
                    case Statement.Explain explain when explain.options().isEmpty() -> explain.statement();
                    case Statement.Vexplain vexplain
                    when vexplain.kind() == Statement.Vexplain.Kind.PLAN -> vexplain.statement();
                    default -> tree;
                };
        if (!(inner instanceof Query query)
                || Rewriter.find(query, Query.Select.class).stream()
                        .anyMatch(select -> select.into() != null || select.lock() != null)) {
            throw CrossSession.refusal(
                    "Only a query that neither writes nor locks can name tables of several connections.");
        }
        if (!Rewriter.find(query, Expression.UserVariable.class).isEmpty()
                || !Rewriter.find(query, Expression.SystemVariable.class).isEmpty()) {
            throw CrossSession.refusal("A query across connections has no session, and so no variables.");
        }
        Set<String> ctes = Rewriter.find(query, Query.With.class).stream()
                .flatMap(with -> with.ctes().stream())
                .map(Query.Cte::name)
                .collect(Collectors.toSet());
        for (Table table : Rewriter.find(query, Table.class)) {
            boolean known = table.name().schema() == null
                    ? ctes.contains(table.name().name())
                    : parts.stream()
                            .anyMatch(
                                    part -> part.database().equals(table.name().schema()));
            if (!known) {
                throw CrossSession.refusal(
                        "In a query across connections, write every table as connection.keyspace.table, " + table.name()
                                + " too.");
            }
        }
        return query;
    }
}
