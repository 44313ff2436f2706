package org.shardscope.engine.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.shardscope.engine.value.SqlError;

class RoundTripTest {
    @Test
    void printsEachFormAsWritten() throws IOException {
        assertThat(PrintedForms.read()).isNotEmpty().allSatisfy(form -> {
            assertThat(Printer.display(Parser.parse(form.sql(), form.dialect())))
                    .isEqualTo(form.printed());
            assertThat(survives(form.sql(), form.dialect())).isTrue();
        });
    }

    @Test
    void generatedStatementsReadBackAsTheSameTree() {
        SqlGenerator generator = new SqlGenerator(1);
        int accepted = 0;
        for (int i = 0; i < 2_000; i++) {
            String sql = generator.statement();
            for (Dialect dialect : List.of(
                    Dialect.MYSQL,
                    Dialect.MARIADB,
                    Dialect.MARIADB.withSqlMode("PIPES_AS_CONCAT,HIGH_NOT_PRECEDENCE"))) {
                accepted += survives(sql, dialect) ? 1 : 0;
            }
        }
        assertThat(accepted).isGreaterThan(4_000);
    }

    @Test
    void damagedStatementsAreRefusedOrReadBackAsTheSameTree() throws IOException {
        List<PrintedForms.Form> forms = PrintedForms.read();
        Random random = new Random(2);
        int accepted = 0;
        for (int i = Integer.getInteger("mutations", 30_000); i > 0; i--) {
            PrintedForms.Form form = forms.get(random.nextInt(forms.size()));
            String sql =
                    mutate(form.sql(), forms.get(random.nextInt(forms.size())).sql(), random);
            assertThat(Script.split(sql, form.dialect())).isNotEmpty();
            accepted += survives(sql, form.dialect()) ? 1 : 0;
        }
        assertThat(accepted).isGreaterThan(1_000);
    }

    private static String mutate(String sql, String donor, Random random) {
        List<String> parts = parts(sql);
        List<String> spare = parts(donor + " ' ` \" \\ \0 \n é /*! /* */ -- # @ @@ . ; ? { } 0x 1e");
        for (int changes = 1 + random.nextInt(2); changes > 0 && !parts.isEmpty(); changes--) {
            int at = random.nextInt(parts.size());
            int from = random.nextInt(spare.size());
            String graft = String.join("", spare.subList(from, Math.min(spare.size(), from + 1 + random.nextInt(4))));
            switch (random.nextInt(5)) {
                case 0 -> parts.remove(at);
                case 1 -> parts.set(at, graft);
                case 2 -> parts.add(at, graft);
                case 3 -> parts.set(at, "`" + parts.get(at) + "`");
                default -> parts.subList(at, parts.size()).clear();
            }
        }
        return String.join("", parts);
    }

    private static List<String> parts(String sql) {
        return new ArrayList<>(Pattern.compile("\\w+|\\W")
                .matcher(sql)
                .results()
                .map(match -> match.group())
                .toList());
    }

    /** False if the parser refuses the statement; any other failure fails the test. */
    private static boolean survives(String sql, Dialect dialect) {
        Statement tree;
        try {
            tree = Parser.parse(sql, dialect);
        } catch (SqlError refused) {
            return false;
        }
        String printed = Printer.display(tree);
        try {
            assertThat(Parser.parse(printed, dialect)).as(sql).isEqualTo(tree);
            assertThat(new Rewriter().statement(tree)).as(sql).isEqualTo(tree);
            String named = Printer.print(tree);
            assertThat(Printer.print(Parser.parse(named, dialect))).as(sql).isEqualTo(named);
        } catch (SqlError unreadable) {
            throw new AssertionError(sql + " was printed as " + printed, unreadable);
        }
        return true;
    }
}
