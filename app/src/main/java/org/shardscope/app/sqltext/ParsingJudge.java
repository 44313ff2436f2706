package org.shardscope.app.sqltext;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.StatementJudge;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;

/** Tells a read-only client's sessions what each statement does, by the parser and {@link ReadOnlyRule}. */
public final class ParsingJudge implements StatementJudge {
    private static final Set<String> WITHOUT_USERS_VIEWS = Set.of("information_schema", "performance_schema");
    private static final int LONGEST_USE = 10_000;

    @Override
    public Verdict judge(String sql, ServerIdentity server, String sqlMode) {
        ParsedSql parsed = ParsedSql.of(sql, ParsedSql.dialectOf(server).withSqlMode(sqlMode));
        return ReadOnlyRule.objection(parsed)
                .<Verdict>map(Refused::new)
                .orElseGet(() -> ofRead(parsed, parsed.tree().orElseThrow()));
    }

    private static Verdict ofRead(ParsedSql parsed, Statement statement) {
        Verdict watched = new Evaluates(Optional.empty());
        return switch (statement) {
            case Statement.Begin begin -> new Begins(begin.consistentSnapshot());
            case Statement.Commit _ -> new Ends(false);
            case Statement.Rollback _ -> new Ends(true);
            case Query query -> ofQuery(query, parsed.sql());
            case Statement.Vexplain vexplain
            when ReadOnlyRule.executes(vexplain) ->
                vexplain.statement() instanceof Query query ? ofQuery(query, Printer.print(query)) : watched;
            case Statement.Do _, Statement.SetVariables _ ->
                reachesStoredCode(statement) || parsed.has("select") ? watched : new Harmless();
            case Statement.Show _ -> parsed.has("select") || mayCall(parsed) ? watched : new Harmless();
            case Statement.Explain _, Statement.Other _ -> watched;
            default -> new Harmless();
        };
    }

    private static Verdict ofQuery(Query query, String sql) {
        if (Rewriter.find(query, Query.Select.class).stream().anyMatch(select -> select.lock() != null)) {
            return new Evaluates(Optional.empty());
        }
        return reachesStoredCode(query) ? new Evaluates(Optional.of(sql)) : new Harmless();
    }

    /** The parser leaves most of a SHOW unread. */
    private static boolean mayCall(ParsedSql show) {
        return IntStream.range(1, show.lexemes().size())
                .anyMatch(i ->
                        show.key(i).equals("(") && show.lexemes().get(i - 1).isName());
    }

    /** Any table may be a view. */
    private static boolean reachesStoredCode(Statement statement) {
        return BuiltInFunctions.callsAnother(statement)
                || Rewriter.find(statement, TableExpression.Table.class).stream()
                        .anyMatch(table -> !WITHOUT_USERS_VIEWS.contains(
                                String.valueOf(table.name().schema())));
    }

    @Override
    public Set<String> names(String sql) {
        return Lexeme.scan(sql, Dialect.DEFAULT).stream()
                .filter(lexeme -> lexeme.isName() || lexeme.kind() == Lexeme.Kind.RESERVED)
                .map(Lexeme::value)
                .collect(Collectors.toSet());
    }

    @Override
    public Optional<String> target(String sql) {
        List<Lexeme> lexemes = sql.length() > LONGEST_USE ? List.of() : Lexeme.scan(sql, Dialect.DEFAULT);
        return !lexemes.isEmpty()
                        && lexemes.getFirst().key().equals("use")
                        && ParsedSql.of(sql, Dialect.DEFAULT).tree().orElse(null) instanceof Statement.Use use
                ? Optional.of(use.target())
                : Optional.empty();
    }
}
