package org.shardscope.engine.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Statement.AlterMigration.Command;
import org.shardscope.engine.sql.Statement.Show;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;

class ParserTest {
    @Test
    void decodesStringsAndKeepsTheirText() {
        Literal literal = (Literal) Parser.parseExpression("'a\\Zb\\%''' \"c\"", Dialect.DEFAULT);
        assertThat(literal.value()).isEqualTo("a\u001Ab\\%'c");
        assertThat(literal.sql()).isEqualTo("'a\\Zb\\%''' \"c\"");
        assertThat(((Literal) Parser.parseExpression("0x141", Dialect.DEFAULT)).bytes())
                .containsExactly(1, 0x41);
        assertThat(((Literal) Parser.parseExpression("b'100000010'", Dialect.DEFAULT)).bytes())
                .containsExactly(1, 2);
    }

    @Test
    void followsTheSqlMode() {
        assertThat(read("\"a\"", "ANSI_QUOTES")).isEqualTo(Column.of("a"));
        assertThat(((Literal) read("'a\\'", "NO_BACKSLASH_ESCAPES")).value()).isEqualTo("a\\");
        assertThat(Printer.print(read("a || b * c", "PIPES_AS_CONCAT"))).isEqualTo("concat(a, b) * c");
        assertThat(Printer.print(read("not a = b", "HIGH_NOT_PRECEDENCE"))).isEqualTo("(not a) = b");
        assertThat(read("count (*)", "IGNORE_SPACE")).isEqualTo(Aggregate.of("count"));
    }

    @Test
    void generatedStringsReadTheSameInEveryMode() {
        for (String value :
                List.of("it's", "a\\' or 1 -- ", "\\", "\0\n\"é😀", SqlText.decode(new byte[] {'\\', -1}))) {
            for (String mode : List.of("", "NO_BACKSLASH_ESCAPES,ANSI_QUOTES")) {
                assertThat(((Literal) read(Literal.string(value).sql(), mode)).bytes())
                        .isEqualTo(SqlText.encode(value));
            }
        }
    }

    @Test
    void saysWhereTheSyntaxIsWrong() {
        assertThatThrownBy(() -> Parser.parse("select a\nfrom t\nwhere = 1"))
                .hasMessageEndingWith("near '= 1' at line 3");
        for (String sql : List.of(
                "select 'a",
                "select 1 /* a",
                "select 1; select 2",
                "drop table a; drop table b",
                "select a, * from t",
                "select (select 1 into @a)",
                "select 1 limit -1",
                "selec 1")) {
            assertThat(errorCode(sql)).as(sql).isEqualTo(1064);
        }
        assertThat(errorCode(" ; ")).isEqualTo(1065);
    }

    @Test
    void refusesDeepNestingOfEveryKind() {
        for (Function<Integer, String> shape : nestedShapes()) {
            assertThat(errorCode(shape.apply(50_000))).as(shape.apply(2)).isEqualTo(1436);
        }
    }

    @Test
    void theDeepestAcceptedTreeLeavesRoomOnAnOrdinaryStack() throws Exception {
        FutureTask<Void> check = new FutureTask<>(() -> nestedShapes().forEach(ParserTest::useDeepest), null);
        new Thread(null, check, "three quarters of a stack", 768 * 1024).start();
        check.get();
    }

    @Test
    void longListsNeedNoDepth() {
        Select select = (Select) Parser.parse("select 1 from t where a = 0" + " or a = 1 and b = 2".repeat(10_000));
        assertThat(select.where().children()).hasSize(10_001);
        String insert = "insert into t(a, b) values (0, 'x')" + ", (-1, 'y')".repeat(99_999);
        assertThat(Printer.print(Parser.parse(insert))).isEqualTo(insert);
    }

    @Test
    void readsWhatAShowAsksFor() {
        assertThat(Parser.parse("SHOW FULL FIELDS IN t FROM db LIKE 'a%';"))
                .isEqualTo(new Show(
                        "columns",
                        List.of("full"),
                        TableName.of("t"),
                        "db",
                        "a%",
                        null,
                        null,
                        "SHOW FULL FIELDS IN t FROM db LIKE 'a%'"));
        assertThat(Parser.parse("show create table db.t"))
                .isEqualTo(new Show(
                        "create table",
                        List.of(),
                        new TableName("db", "t"),
                        "db",
                        null,
                        null,
                        null,
                        "show create table db.t"));
    }

    @Test
    void readsCommandsAfterAComment() {
        assertThat(Parser.parse("/* app */ PREPARE `a b` FROM @sql"))
                .isEqualTo(new Statement.Prepare("a b", new Expression.UserVariable("sql")));
        assertThat(Parser.parse("/* app */ EXECUTE immediate USING @a"))
                .isEqualTo(new Statement.Execute("immediate", List.of(new Expression.UserVariable("a"))));
        assertThat(Parser.parse("/* app */ DROP PREPARE s")).isEqualTo(new Statement.Deallocate("s"));
        String analyze = "/* analyze table x.y */ ANALYZE LOCAL TABLE `a.b`.t, u";
        assertThat(Parser.parse(analyze))
                .isEqualTo(new Statement.Maintenance(
                        Statement.Maintenance.Kind.ANALYZE,
                        List.of(new TableName("a.b", "t"), TableName.of("u")),
                        analyze));
        Map.of(
                        "'u' POSTPONE /* x */ COMPLETE",
                                new Statement.AlterMigration("u", Command.POSTPONE_COMPLETE, ""),
                        "CANCEL ALL", new Statement.AlterMigration(null, Command.CANCEL, ""),
                        "CANCEL", new Statement.AlterMigration(null, null, ""),
                        "'u' CANCEL ALL", new Statement.AlterMigration("u", null, ""),
                        "'u' THROTTLE RATIO 0.5", new Statement.AlterMigration("u", null, ""))
                .forEach((rest, expected) -> assertThat(Parser.parse("/* app */ ALTER VITESS_MIGRATION " + rest))
                        .usingRecursiveComparison()
                        .ignoringFields("text")
                        .isEqualTo(expected));
    }

    private static void useDeepest(Function<Integer, String> shape) {
        int accepted = 1;
        for (int step = 2048; step > 0; step /= 2) {
            accepted += errorCode(shape.apply(accepted + step)) == 0 ? step : 0;
        }
        assertThat(accepted).as(shape.apply(2)).isGreaterThanOrEqualTo(20);
        Statement tree = Parser.parse(shape.apply(accepted));
        Statement copy = Rewriter.ofExpressions(expression -> expression).statement(tree);
        assertThat(copy.equals(tree) && copy.hashCode() == tree.hashCode()).isTrue();
        assertThat(Printer.print(copy)).isEqualTo(Printer.print(tree));
    }

    private static List<Function<Integer, String>> nestedShapes() {
        return List.of(
                n -> "select " + "(".repeat(n) + "1" + ")".repeat(n),
                n -> "select " + "f(".repeat(n) + "1" + ")".repeat(n),
                n -> "select " + "case when ".repeat(n) + "1" + " then 1 end".repeat(n),
                n -> "select " + "not ".repeat(n) + "a",
                n -> "select a" + " + 1".repeat(n),
                n -> "select a" + " = 1".repeat(n),
                n -> "select a" + " is null".repeat(n),
                n -> "select " + "(".repeat(n) + "a" + (" + 1".repeat(20) + ")").repeat(n),
                n -> "select " + "(select ".repeat(n) + "1" + ")".repeat(n),
                n -> "select 1" + " union select 1".repeat(n),
                n -> "(".repeat(n) + "select 1" + ")".repeat(n),
                n -> "with c as (".repeat(n) + "select 1" + ") select 1".repeat(n),
                n -> "select * from ".concat("(select * from ".repeat(n)) + "t" + ") x".repeat(n),
                n -> "select * from " + "(".repeat(n) + "t" + ")".repeat(n),
                n -> "select * from t" + " join t".repeat(n),
                n -> "select * from t" + " join t on 1".repeat(n));
    }

    private static Expression read(String sql, String sqlMode) {
        return Parser.parseExpression(sql, Dialect.DEFAULT.withSqlMode(sqlMode));
    }

    private static int errorCode(String sql) {
        try {
            Parser.parse(sql);
            return 0;
        } catch (SqlError error) {
            return error.code();
        }
    }
}
