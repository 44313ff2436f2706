package org.shardscope.app.workbench.editor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Script;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.SqlError;

class SqlFormatterTest {
    private static final List<String> GAPS =
            List.of("  ", "\n", "\t", " /* c%d; */ ", " -- c%d, 'x\n", "\n#c%d (\n  ", " /*c%d*/\n/* \n more */ ");

    private static String format(String text, Dialect dialect) {
        return SqlFormatter.format(text, dialect, 0, text.length());
    }

    @Test
    void givesEachClauseALine() {
        assertThat(format("""
                -- Who bought?
                select c.name,count(*) ,case when o.total>9 then 'big' end as size from customer c left join orders o on o.customer_id=c.id and o.total between 1 and 5 -- cheap
                where c.id in(select id from vip where a=-1) or left(c.name,1)='a' group by c.name order by 2 desc limit 3 offset 1; insert into t(a,b) values(1,2) on duplicate key update b=values(b);
                create table t (id int primary key,n decimal(5,2)) engine=InnoDB;
                DELIMITER '$$'
                create procedure p() begin select  1; end$$""", Dialect.MYSQL)).isEqualTo("""
                -- Who bought?
                SELECT c.name, count(*), CASE WHEN o.total > 9 THEN 'big' END AS size
                FROM customer c
                LEFT JOIN orders o ON o.customer_id = c.id
                  AND o.total BETWEEN 1 AND 5 -- cheap
                WHERE c.id IN(
                  SELECT id
                  FROM vip
                  WHERE a = -1
                )
                  OR LEFT(c.name, 1) = 'a'
                GROUP BY c.name
                ORDER BY 2 DESC
                LIMIT 3 OFFSET 1;
                INSERT INTO t(a, b)
                VALUES(1, 2)
                ON DUPLICATE KEY UPDATE b = VALUES(b);
                CREATE TABLE t (
                  id int PRIMARY KEY,
                  n decimal(5, 2)
                ) engine = InnoDB;
                DELIMITER '$$'
                create procedure p() begin select  1; end$$""");
    }

    @Test
    void leavesWhatIsNotSelectedOrNotFinished() {
        assertThat(SqlFormatter.format("select  1;\nselect  2;\nselect  3", Dialect.MYSQL, 12, 14))
                .isEqualTo("select  1;\nSELECT 2;\nselect  3");
        for (String text : List.of("select  (1", "select  1)", "select  'a", "", "/*", "select  /*!50000 1,*/ 2")) {
            assertThat(format(text, Dialect.MYSQL)).isEqualTo(text);
        }
    }

    /** Each statement of the project's SQL files, as it is, with random spaces and comments, and with its end cut off. */
    @Test
    void changesNeitherMeaningNorCommentsAndIsStable() throws IOException {
        Random random = new Random(19);
        int changed = 0;
        for (String statement : projectStatements()) {
            Dialect dialect = random.nextBoolean() ? Dialect.MYSQL : Dialect.MARIADB;
            for (String sql : List.of(
                    statement,
                    noisy(statement, dialect, random),
                    statement.substring(0, random.nextInt(statement.length())))) {
                String formatted = format(sql, dialect);
                changed += formatted.equals(sql) ? 0 : 1;

                assertThat(formatted.replaceAll("\\s", "")).as(sql).isEqualToIgnoringCase(sql.replaceAll("\\s", ""));
                assertThat(tokens(formatted, dialect)).as(sql).isEqualTo(tokens(sql, dialect));
                assertThat(meaning(formatted, dialect)).as(sql).isEqualTo(meaning(sql, dialect));
                assertThat(format(formatted, dialect)).as(sql).isEqualTo(formatted);
            }
        }
        assertThat(changed).isGreaterThan(2000);
    }

    private static List<String> projectStatements() throws IOException {
        List<String> statements = new ArrayList<>();
        for (String folder : List.of("../core-engine/src/test/resources", "src/test/resources", "../assets/sample")) {
            try (Stream<Path> files = Files.walk(Path.of(folder))) {
                for (Path file : files.filter(each -> each.toString().endsWith(".sql"))
                        .sorted()
                        .toList()) {
                    String text = new String(Files.readAllBytes(file), UTF_8);
                    // A logic file has a statement on each line, with no delimiter.
                    for (String script :
                            text.contains(";\n") ? List.of(text) : text.lines().toList()) {
                        Script.splitFile(script, Dialect.MARIADB).forEach(piece -> statements.add(piece.text()));
                    }
                }
            }
        }
        return statements;
    }

    private static String noisy(String sql, Dialect dialect, Random random) {
        StringBuilder out = new StringBuilder();
        int copied = 0;
        for (Lexeme token : Lexeme.scan(sql, dialect)) {
            String gap = sql.substring(copied, token.start());
            boolean may = gap.equals(" ") || (gap.isEmpty() && random.nextInt(20) == 0);
            out.append(
                            may && random.nextInt(3) == 0
                                    ? GAPS.get(random.nextInt(GAPS.size())).formatted(copied)
                                    : gap)
                    .append(sql, token.start(), token.end());
            copied = token.end();
        }
        return out.append(sql, copied, sql.length()).toString();
    }

    private static List<String> tokens(String sql, Dialect dialect) {
        return Lexeme.scan(sql, dialect).stream()
                .map(token -> token.kind()
                        + (token.kind() == Lexeme.Kind.RESERVED
                                        || Set.of("end", "offset", "duplicate").contains(token.key())
                                ? token.key()
                                : token.value()))
                .toList();
    }

    /** A query or a write as the parser prints it, and the names of its columns. */
    private static Object meaning(String sql, Dialect dialect) {
        try {
            Statement statement = Parser.parse(sql, dialect);
            return statement instanceof Query
                            || statement instanceof Statement.Insert
                            || statement instanceof Statement.Update
                            || statement instanceof Statement.Delete
                    ? List.of(
                            tokens(Printer.print(statement), dialect),
                            Rewriter.find(statement, Query.Select.class).stream()
                                    .flatMap(select -> select.items().stream())
                                    .filter(SelectItem.Item.class::isInstance)
                                    .map(SelectItem.Item.class::cast)
                                    .map(item ->
                                            item.alias() == null ? String.valueOf(item.sourceText()) : item.alias())
                                    .toList())
                    : statement.getClass();
        } catch (SqlError refused) {
            return refused.code();
        }
    }
}
