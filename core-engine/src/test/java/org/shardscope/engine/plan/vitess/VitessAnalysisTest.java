package org.shardscope.engine.plan.vitess;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardscope.collations.ServerKind;

/** The analysis against what real Vitess did. {@link VitessRatesBenchmark} records such verdicts. */
class VitessAnalysisTest {
    private static final VitessSuite SUITE = VitessSuite.on(VitessSuite.STORE, ServerKind.MYSQL);
    private static final VitessSuite DESK = VitessSuite.on(VitessSuite.DESK, ServerKind.MYSQL);

    private static List<String> rules(VitessSuite suite, String sql, VitessVersion version) {
        return suite.findings(sql, version).stream().map(VitessFinding::rule).toList();
    }

    @ParameterizedTest
    @CsvSource({
        "verdicts-24.txt, 24, 0.98",
        "verdicts-22.txt, 22, 1",
        "desk/verdicts-24.txt, 24, 0.97",
        "desk/unseen.txt, 24, 0.96"
    })
    void foretellsTheRecordedVerdicts(String file, String version, double refusals) {
        Verdict.Rates rates = Verdict.Rates.of(
                Verdict.read("vitess/" + file), file.startsWith("desk/") ? DESK : SUITE, VitessVersion.parse(version));
        assertThat(rates.refusalsForetold()).as("%s", rates).isGreaterThanOrEqualTo((long)
                Math.ceil(refusals * rates.refused()));
        assertThat(rates.differencesForetold()).as("%s", rates).isGreaterThanOrEqualTo(rates.differing() * 8 / 10);
        assertThat(rates.falseWarnings()).as("%s", rates).isLessThanOrEqualTo(rates.same() / 10);
    }

    @Test
    void refusesNextToNothingThatVitessAnswers() {
        assertThat(wronglyRefused("vitess/verdicts-24.txt", SUITE)).hasSizeLessThan(5);
        assertThat(wronglyRefused("vitess/desk/verdicts-24.txt", DESK)).isEmpty();
        assertThat(wronglyRefused("vitess/desk/unseen.txt", DESK)).isEmpty();
    }

    private static Stream<Verdict> wronglyRefused(String file, VitessSuite suite) {
        return Verdict.read(file).stream()
                .filter(verdict -> verdict.kind() == Verdict.Kind.SAME
                        && suite.findings(verdict.line(), VitessVersion.V24).stream()
                                .anyMatch(VitessFinding::refused));
    }

    /** Users' baselines store the ids. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            select id from users u where not exists (select 1 from comments c where c.user_id = u.id) | correlated-subquery
            select id from users u where not exists (select 1 from orders o where o.user_id = u.id)   |
            select id, rank() over (order by total) from orders where user_id = ?                     |
            select id, rank() over (order by total) from orders where id = ?                          | window
            select id from users order by nick, id                                                    | pad-space
            select id from users order by id, nick, name                                              |
            select o.id, u.nick = 'ANT' from orders o left join users u on u.id = o.id                | collation-lost
            select o.id, u.name = 'ANT' from orders o left join users u on u.id = o.id                |
            select id from products where id = 4.0                                                    | key-type
            update users set id = ? where id = ?                                                      | update-of-sharding-key
            insert into comments (product_id) values (?)                                              | auto-increment
            insert into orders (user_id) values (?)                                                   |
            replace into side.settings (id) values (1)                                                |
            set time_zone = default                                                                   | setting-to-default
            set compatibility = 'off'                                                                 |
            select missing from nowhere                                                               |
            """)
    void namesItsRules(String sql, String rule) {
        assertThat(rules(SUITE, sql, VitessVersion.V24)).isEqualTo(rule == null ? List.of() : List.of(rule));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            insert into products (id) values (1) returning id
            select id from users order by id offset 1 rows fetch first 2 rows only
            select nvl(name, login) from users
            select cast(id as int) from users
            set statement max_statement_time = 1 for select 1
            alter table users add column if not exists age int
            """)
    void refusesWhatOnlyMariaDbHas(String sql) {
        assertThat(rules(VitessSuite.on(VitessSuite.STORE, ServerKind.MARIADB), sql, VitessVersion.V24))
                .contains("mariadb-syntax");
    }

    @Test
    void version23HasNoWindowsAcrossShards() {
        String sql = "select row_number() over (partition by user_id order by id) from orders";
        assertThat(rules(SUITE, sql, VitessVersion.V23)).containsExactly("window-before-24");
        assertThat(rules(SUITE, sql, VitessVersion.V24)).isEmpty();
    }

    @Test
    void aFindingNamesThePartAtFaultButNoValue() {
        assertThat(SUITE.findings("select datediff(max(placed), '2031-05-06') from orders", VitessVersion.V24))
                .singleElement()
                .hasToString(
                        "vtgate cannot compute DATEDIFF() from aggregates across shards. Select its arguments, and compute it in the application. [gateway-function]");
    }

    @Test
    void takesLongStatements() {
        for (String sql : List.of(
                String.join(" union all ", Collections.nCopies(300, "select id from users where id = 1")),
                "insert into events (user_id, kind) values "
                        + String.join(", ", Collections.nCopies(50_000, "(1, 'x')")),
                "select id from users where id in (" + String.join(", ", Collections.nCopies(50_000, "1")) + ")")) {
            assertThat(rules(SUITE, sql, VitessVersion.V24)).isEmpty();
        }
    }
}
