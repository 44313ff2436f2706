package org.shardscope.engine.control.dump;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.dynatrace.hash4j.hashing.Hashing;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.TableKey;

class DumpTest {
    private static final String NOTE = "CREATE TABLE note (id BIGINT PRIMARY KEY, body TEXT, picture BLOB);\n";

    @TempDir
    Path temp;

    private Dump read(String text) throws IOException {
        return read(text.getBytes(UTF_8), null);
    }

    private Dump read(byte[] bytes, @Nullable String keyspace) throws IOException {
        return Dump.read(Files.write(temp.resolve("dump.sql"), bytes), keyspace, null, _ -> {});
    }

    private static List<String> statements(Dump dump) {
        List<String> all = new ArrayList<>();
        dump.replay(
                Dialect.MYSQL,
                entry -> all.add(entry.piece().line() + " " + entry.sql().replaceAll("\\s+", " ")));
        return all;
    }

    @Test
    void whatOnlyOneServerCanRunIsConvertedOrLeftOutAndListed() throws IOException {
        Dump dump = read("""
                SET @@SESSION.SQL_LOG_BIN= 0, @kept = 1;
                SET @@GLOBAL.GTID_PURGED=/*!80000 '+'*/ '';
                CHANGE MASTER TO MASTER_LOG_POS=4;
                CREATE TABLE t (engine CHAR(6) DEFAULT 'MyISAM') ENGINE=MyISAM ROW_FORMAT=FIXED PAGE_CHECKSUM=1;
                LOCK TABLES t WRITE;
                /*!40000 ALTER TABLE t DISABLE KEYS */;
                DELIMITER ;;
                /*!50003 CREATE*/ /*!50017 DEFINER=`a`@`%`*/ /*!50003 TRIGGER stamp BEFORE INSERT ON t FOR EACH ROW BEGIN SET @a = 1; END */;;
                DELIMITER ;
                /*!50001 CREATE */ /*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */ /*!50001 VIEW v AS select 1 */;
                USE mysql;
                CREATE TABLE user (name TEXT);
                """);
        assertThat(statements(dump))
                .containsExactly(
                        "1 set @kept = 1",
                        "4 CREATE TABLE t (engine CHAR(6) DEFAULT 'MyISAM') ENGINE=InnoDB ROW_FORMAT=DYNAMIC ",
                        "10 /*!50001 CREATE */ /*!50013 SQL SECURITY DEFINER */ /*!50001 VIEW v AS select 1 */");
        assertThat(dump.notes())
                .containsExactly(
                        "Left out, as the cluster manages its servers and accounts: SET GLOBAL gtid_purged, CHANGE MASTER, the database mysql.",
                        "Converted to InnoDB: t (MyISAM).",
                        "Left out, as each would see only one shard: trigger stamp (line 8).",
                        "Views whose DEFINER is now the cluster's account: v.");
    }

    @Test
    void aTableIsWhatItsLastChangeLeaves() throws IOException {
        Map<String, TableSchema> tables = read("""
                        CREATE DATABASE blog COLLATE utf8mb4_bin;
                        USE blog;
                        CREATE TABLE person (id INT PRIMARY KEY, mail VARCHAR(9) UNIQUE, old INT, KEY two (old, mail));
                        CREATE TABLE note (id BIGINT NOT NULL, author INT, slug CHAR(5) CHARSET latin1 DEFAULT 'a');
                        ALTER TABLE note ADD PRIMARY KEY (id), ADD FOREIGN KEY (author) REFERENCES person (id) ON DELETE CASCADE;
                        ALTER TABLE note MODIFY id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT, AUTO_INCREMENT=3,
                          ADD title TEXT AFTER id, ALTER slug SET DEFAULT 'b', RENAME COLUMN author TO author_id;
                        CREATE UNIQUE INDEX by_slug ON note (slug(3));
                        ALTER TABLE person CHANGE id uid INT NOT NULL, DROP INDEX mail, DROP old;
                        RENAME TABLE person TO author;
                        """).schema().schema().tables();
        assertThat(tables).containsOnlyKeys("note", "author");
        TableSchema note = tables.get("note");
        assertThat(note.columns())
                .extracting(
                        Column::name, Column::columnType, Column::collation, Column::autoIncrement, Column::defaultSql)
                .containsExactly(
                        tuple("id", "bigint unsigned", null, true, null),
                        tuple("title", "text", "utf8mb4_bin", false, null),
                        tuple("author_id", "int", null, false, null),
                        tuple("slug", "char(5)", "latin1_swedish_ci", false, "'b'"));
        assertThat(note.keys())
                .extracting(TableKey::name, TableKey::unique, TableKey::whole)
                .containsExactly(tuple("PRIMARY", true, true), tuple("by_slug", true, false));
        assertThat(note.foreignKeys())
                .extracting(
                        ForeignKey::columns, ForeignKey::parentTable, ForeignKey::parentColumns, ForeignKey::onDelete)
                .containsExactly(tuple(List.of("author_id"), "author", List.of("uid"), ForeignKey.Action.CASCADE));
        assertThat(tables.get("author").keys())
                .extracting(TableKey::name, TableKey::columns)
                .containsExactlyInAnyOrder(tuple("PRIMARY", List.of("uid")), tuple("two", List.of("mail")));
    }

    @Test
    void onlyABinaryColumnMayHoldBytesThatAreNotUtf8() throws IOException {
        String rows = NOTE + "INSERT INTO note VALUES (1, 'a,b)', '\u00e9'),\n(2, '%s', NULL);";
        assertThat(read(rows.formatted("e").getBytes(ISO_8859_1), null).rows()).containsEntry("note", 2L);
        assertThatThrownBy(() -> read(rows.formatted("\u00e9").getBytes(ISO_8859_1), null))
                .hasMessageContaining("dump.sql: line 3 is not UTF-8");
        String defaults = "CREATE TABLE t (a %s(2) DEFAULT '\u00ff');";
        assertThat(read(defaults.formatted("BINARY").getBytes(ISO_8859_1), null).databases())
                .hasSize(1);
        assertThatThrownBy(() -> read(defaults.formatted("CHAR").getBytes(ISO_8859_1), null))
                .hasMessageContaining("not UTF-8");
        String named = "CREATE TABLE caf\u00e9 (a INT);";
        assertThatThrownBy(() -> read(named.getBytes(ISO_8859_1), null)).hasMessageContaining("line 1 is not UTF-8");
        assertThatThrownBy(() -> read(NOTE.getBytes(UTF_16), null)).hasMessageContaining("not UTF-8");
        assertThat(read(("SET NAMES latin1;\n" + named).getBytes(ISO_8859_1), null)
                        .schema()
                        .tables())
                .containsOnlyKeys("caf\u00e9");
    }

    @Test
    void theKeyspaceIsTheDumpsDatabaseUnlessAnotherIsNamed() throws IOException {
        assertThat(read("-- Host: db1    Database: blog\n" + NOTE).keyspace()).isEqualTo("blog");
        assertThat(read(("USE blog;\n" + NOTE).getBytes(UTF_8), "trial")
                        .schema()
                        .tables())
                .containsOnlyKeys("note");
        String two = "USE a;\n" + NOTE + "USE b;\nCREATE TABLE other (id INT);";
        assertThatThrownBy(() -> read(two).keyspace()).hasMessageContaining("--keyspace: a, b");
        assertThat(read(two.getBytes(UTF_8), "b").schema().tables()).containsOnlyKeys("other");
    }

    @Test
    void aSourcedFileIsReadInItsPlace() throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(temp.resolve("rows.sql.gz")))) {
            out.write("INSERT INTO note (id) VALUES (1), (2)".getBytes(UTF_8));
        }
        Dump dump = read(NOTE + "source rows.sql.gz\n\\. rows.sql.gz\nsource gone.sql ;\n");
        assertThat(dump.rows()).containsEntry("note", 4L);
        assertThatThrownBy(dump::requireWhole).hasMessageContainingAll("no file for source gone.sql", "line 4");
        assertThatThrownBy(() -> read("source dump.sql")).hasMessageContaining("without end");
    }

    @Test
    void aDumpThatIsCutShortOrChangesIsNotTakenForWhole() throws IOException {
        String start = "-- MySQL dump 10.13\n" + NOTE + "INSERT INTO note (id) VALUES (1),(2)";
        assertThatThrownBy(() -> read(start)).hasMessageContaining("cut short, in the statement that starts on line 3");
        assertThat(read(start + ";\n").notes()).singleElement().asString().contains("cut short");
        Dump whole = read(start + ";\n-- Dump completed\n");
        assertThat(whole.notes()).isEmpty();
        read(start + ",(3);\n");
        assertThatThrownBy(() -> statements(whole)).hasMessageContaining("changed while it was read");
    }

    @Test
    void theDigestIsTheOneThatClustersHaveStored() throws IOException {
        String text = "\uFEFF" + NOTE.repeat(3).replace("TABLE", "TABLE IF NOT EXISTS") + "-- \u00e9 \uD83C\uDF63\r\n";
        assertThat(read(text).digest())
                .isEqualTo(HexFormat.of()
                        .toHexDigits(Hashing.xxh3_64().hashCharsToLong(text.replaceAll("[\\s\uFEFF]+", ""))));
    }
}
