package org.shardscope.app.collation.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.collation.ScratchServer;
import org.shardscope.app.collation.audit.Audit;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.client.JdbcSession;
import org.shardscope.client.net.Tls;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.collations.Collation;
import org.shardscope.collations.ServerKind;

class PlainServerTest {
    private static ScratchServer server;

    @BeforeAll
    static void start(@TempDir Path folder) throws SqlFailure {
        server = new ScratchServer(folder);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void reset() throws SqlFailure {
        server.reset();
    }

    @Test
    void anyTextReachesTheServerAsText() throws SqlFailure {
        for (String name : List.of("utf8mb4_unicode_ci", "utf16_bin", "latin1_german2_ci", "sjis_bin", "binary")) {
            for (String text : List.of("", "it's \\'; -- %s", "\0\t ", "Győr 😀")) {
                ServerCheck check =
                        ServerCheck.run(server.session(), CollationNames.require(server.kind(), name), text, "a");
                assertThat(check.theirs()).as("%s in %s", text, name).contains(check.ours());
            }
        }
    }

    @Test
    void saysWhenTheServerLacksTheCollation() throws SqlFailure {
        Collation foreign = server.kind() == ServerKind.MYSQL
                ? CollationNames.require(ServerKind.MARIADB, "utf8mb4_nopad_bin")
                : CollationNames.require(ServerKind.MYSQL, "gb18030_chinese_ci");

        assertThat(ServerCheck.run(server.session(), foreign, "a", "b").summary())
                .endsWith("has no collation " + foreign + ".");
    }

    @Test
    void auditFindsColumnsThatBelongTogetherAndDiffer() throws SqlFailure {
        server.run(
                "CREATE TABLE person (login VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY,"
                        + " city VARCHAR(9) COLLATE utf8mb4_bin, note TEXT COLLATE utf8mb4_bin) ",
                "CREATE TABLE shop (City VARCHAR(9) COLLATE utf8mb4_general_ci, note TEXT COLLATE utf8mb4_bin)",
                "CREATE VIEW seen AS SELECT CONVERT(note USING latin1) AS note FROM shop");

        assertThat(Audit.run(server, ScratchServer.DATABASE).report()).isEqualTo("""
                Same name: city
                  person.city utf8mb4_bin
                  shop.City utf8mb4_general_ci
                  Comparing person.city with shop.City uses utf8mb4_bin for both.
                  “anna” and “Anna” are equal in utf8mb4_general_ci but not in utf8mb4_bin.

                1 finding in 5 text columns of 2 tables.""");
    }

    /** With ENUM, since InnoDB refuses to create such a key on VARCHAR. */
    @Test
    void auditFindsAForeignKeyWhoseEndsDiffer() throws SqlFailure {
        server.run(
                "CREATE TABLE size (code ENUM('s') COLLATE utf8mb4_unicode_ci PRIMARY KEY)",
                "CREATE TABLE shirt (fit ENUM('s') COLLATE utf8mb4_general_ci,"
                        + " CONSTRAINT fits FOREIGN KEY (fit) REFERENCES size (code))");

        assertThat(Audit.run(server, ScratchServer.DATABASE).report())
                .contains("Foreign key: fits", "Comparing shirt.fit with size.code fails with error 1267");
        assertThatThrownBy(() -> server.run("SELECT 1 FROM shirt JOIN size ON fit = code"))
                .hasMessageContaining("Illegal mix of collations");
    }

    @Test
    void onlyLoopbackGoesUnverified() {
        assertThat(List.of("localhost", "127.0.0.1", "::1"))
                .allMatch(host -> !Tls.defaultFor(host).required());
        assertThat(List.of("db.example", "192.0.2.1", "127.0.0.1.example"))
                .allMatch(host -> Tls.defaultFor(host).mode() == Tls.Mode.VERIFIED);
    }

    @Test
    void verifiedTlsRefusesAServerWithNoTrustedCertificate() {
        assertThatThrownBy(() -> JdbcSession.open(server.endpoint().with(Tls.of(Tls.Mode.VERIFIED)), ""))
                .isInstanceOf(SqlFailure.class)
                .hasMessageFindingMatch("TLS|SSL");
    }
}
