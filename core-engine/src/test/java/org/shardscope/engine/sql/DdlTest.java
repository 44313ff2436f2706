package org.shardscope.engine.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.shardscope.engine.sql.ColumnSpec.DataType;
import org.shardscope.engine.sql.DdlDetail.AlterTable;
import org.shardscope.engine.sql.DdlDetail.CreateView;
import org.shardscope.engine.sql.ForeignKey.Action;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.TableKey.Kind;
import org.shardscope.engine.sql.TableKey.Part;

class DdlTest {
    @Test
    void readsATableForAnOfflineSchema() {
        CreateTable table = (CreateTable) ddl("""
                CREATE TABLE IF NOT EXISTS shop.t (
                  id INTEGER(10) UNSIGNED AUTO_INCREMENT,
                  tier ENUM('a', 'b''c') CHARSET latin1 DEFAULT 'a' COLLATE latin1_bin NOT NULL COMMENT 'unique',
                  price NUMERIC(8, 2) DEFAULT -1.5 UNIQUE KEY COLUMN_FORMAT DEFAULT,
                  seen TIMESTAMP(3) NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
                  twice INT GENERATED ALWAYS AS (id * 2) STORED /*!80023 INVISIBLE */,
                  PRIMARY KEY USING BTREE (id, seen DESC),
                  KEY k (tier(1), (id + 1)),
                  CONSTRAINT f FOREIGN KEY (id) REFERENCES p (x) ON UPDATE SET NULL ON DELETE CASCADE,
                  CHECK (id > 0)
                ) ENGINE=InnoDB DEFAULT CHARACTER SET = utf8mb4 COMMENT 'vitess_sequence' PARTITION BY HASH ((id + 1))""").detail();
        assertThat(table.columns())
                .containsExactly(
                        new ColumnSpec(
                                "id",
                                new DataType("int", List.of("10"), true, null, null, false),
                                false,
                                null,
                                true,
                                null,
                                false),
                        new ColumnSpec(
                                "tier",
                                new DataType("enum", List.of("a", "b'c"), false, "latin1", "latin1_bin", false),
                                false,
                                "'a'",
                                false,
                                null,
                                false),
                        new ColumnSpec("price", type("decimal", "8", "2"), true, "-1.5", false, null, false),
                        new ColumnSpec(
                                "seen", type("timestamp", "3"), true, "CURRENT_TIMESTAMP(3)", false, null, false),
                        new ColumnSpec("twice", type("int"), true, null, false, "(id * 2)", true));
        assertThat(table.keys())
                .containsExactly(
                        new TableKey("price", Kind.UNIQUE, List.of(Part.of("price"))),
                        new TableKey("PRIMARY", Kind.PRIMARY, List.of(Part.of("id"), Part.of("seen"))),
                        new TableKey("k", Kind.INDEX, List.of(new Part("tier", 1, null), new Part("", 0, "(id + 1)"))));
        assertThat(table.foreignKeys())
                .containsExactly(new ForeignKey(
                        "f", List.of("id"), TableName.of("p"), List.of("x"), Action.CASCADE, Action.SET_NULL));
        assertThat(table.options().list())
                .extracting(TableOptions.Option::name, TableOptions.Option::value)
                .containsExactly(
                        tuple("engine", "innodb"), tuple("charset", "utf8mb4"), tuple("comment", "vitess_sequence"));
        assertThat(table.options().partitioned()).isTrue();
    }

    @Test
    void anEditLeavesTheRestOfTheTextAsItWas() {
        String shown = """
                CREATE TABLE `a) AUTO_INCREMENT=1` (
                  `auto_increment` int NOT NULL AUTO_INCREMENT COMMENT 'it''s, AUTO_INCREMENT=2',
                  `h` int DEFAULT (only_a_server_knows(`a` into 1)) /*!80023 INVISIBLE */,
                  PRIMARY KEY (`auto_increment`),
                  CONSTRAINT `f` FOREIGN KEY (`h`) REFERENCES `p` (`x`) ON DELETE SET NULL
                ) /*!50100 TABLESPACE `s` */ ENGINE=InnoDB AUTO_INCREMENT=18446744073709551615 DEFAULT CHARSET=latin1 COMMENT=' AUTO_INCREMENT=3'
                /*!50100 PARTITION BY HASH (`h`)
                PARTITIONS 2 */""";
        CreateTable table = CreateTable.shown(shown, Dialect.MYSQL).orElseThrow();
        assertThat(table.sql()).isEqualTo(shown);
        assertThat(table.options().partitioned()).isTrue();
        assertThat(table.counter()).isEqualTo("18446744073709551615");
        assertThat(table.withoutCounter().sql()).isEqualTo(shown.replace(" AUTO_INCREMENT=18446744073709551615", ""));
        assertThat(table.withoutCounter().counter()).isOne();
        assertThat(table.withPlainColumns().sql()).isEqualTo(shown.replace("NULL AUTO_INCREMENT", "NULL"));
        assertThat(table.without(ForeignKey.class::isInstance).sql())
                .isEqualTo(shown.replaceFirst(",\n  CONSTRAINT.*", ""));
        assertThat(table.without(table.columns().getLast()::equals).sql())
                .isEqualTo(shown.replaceFirst("\n  `h`.*", ""));
        assertThat(CreateTable.shown("CREATE ALGORITHM=UNDEFINED VIEW `v` AS select 1", Dialect.MYSQL))
                .isEmpty();
    }

    @Test
    void namesKeysAsAServerDoes() {
        CreateTable table =
                (CreateTable) ddl("create table t (a int unique, b int, key (a, b), foreign key (b) references p (x))")
                        .detail();
        assertThat(table.keys()).extracting(TableKey::name).containsExactly("a", "a_2");
        assertThat(table.foreignKeys()).extracting(ForeignKey::name).containsExactly("t_ibfk_1");
    }

    @Test
    void knowsWhichTablesALoggedStatementMayChange() {
        TableName table = new TableName("ks", "t");
        for (String sql : List.of(
                "/* it's */ ALTER TABLE t ADD c INT",
                "DROP TABLE `u`, `ks`.`t` /* generated by server */",
                "TRUNCATE t",
                "RENAME TABLE other.u TO t",
                "ALTER TABLE u RENAME TO t",
                "ALTER TABLE u EXCHANGE PARTITION p WITH TABLE t",
                "ALTER TABLE u CONVERT TABLE t TO PARTITION p VALUES LESS THAN (5)",
                "ALTER TABLE t AUTO_INCREMENT = 5, DROP c",
                "ALTER TABLE \"t\" DROP c",
                "ALTER TABLE t COMMENT 'c:\\'",
                "/*M!100100 DROP TABLE t */",
                "REPAIR TABLE t",
                "DROP DATABASE ks",
                "CREATE INDEX i ON t (c)")) {
            assertThat(new TableChanges(sql, "ks").includes(table)).as(sql).isTrue();
        }
        for (String sql : List.of(
                "/* app */ ANALYZE TABLE t",
                "-- app\nOPTIMIZE TABLE t",
                "/* app */ FLUSH TABLES t",
                "/* app */ ALTER TABLE t AUTO_INCREMENT = 5",
                "DROP TABLE other.t",
                "ALTER TABLE u ADD t INT",
                "CREATE VIEW v AS SELECT * FROM t",
                "GRANT SELECT ON tt TO root")) {
            assertThat(new TableChanges(sql, "ks").includes(table)).as(sql).isFalse();
        }
    }

    @Test
    void readsWhereATableOrViewComesFrom() {
        assertThat(((CreateTable) ddl("create table a (like b)").detail()).like())
                .isEqualTo(TableName.of("b"));
        assertThat(((CreateTable) ddl("create table a (x int) engine innodb as select 1")
                                .detail())
                        .asSelect()
                        .query())
                .isEqualTo(Parser.parse("select 1"));
        assertThat(
                        ddl("/*!50001 CREATE ALGORITHM=UNDEFINED */ /*!50013 DEFINER=`root`@`%` SQL SECURITY DEFINER */ /*!50001 VIEW v (a) AS select 1 */")
                                .detail())
                .isEqualTo(new CreateView(List.of("a"), (Query) Parser.parse("select 1")));
    }

    @Test
    void listsWhatAnAlterDoesToColumns() {
        AlterTable alter = (AlterTable) ddl("""
                alter table t add n int after a, add index (n), drop a, drop primary key, drop foreign key f,
                  rename column b to c, rename index i to j, change d e bigint first, modify column g text,
                  rename to other.u, convert to character set latin1""").detail();
        assertThat(alter.added()).extracting(ColumnSpec::name).containsExactly("n");
        assertThat(alter.dropped()).containsExactly("a");
        assertThat(alter.renamed()).isEqualTo(Map.of("b", "c", "d", "e"));
        assertThat(alter.changed()).containsOnlyKeys("d", "g");
        assertThat(alter.newName()).isEqualTo(new TableName("other", "u"));
        assertThat(alter.convertsCharset()).isTrue();
    }

    @Test
    void aColumnOrKeyMayHaveTheNameOfAnOption() {
        for (String name : List.of("charset", "engine", "comment", "auto_increment")) {
            String sql =
                    "alter table t add x int after %1$s, alter %1$s set default 'csv', drop index %1$s, add key %1$s (%1$s), modify %1$s int, order by %1$s"
                            .formatted(name);
            assertThat(((AlterTable) ddl(sql).detail()).options().engines())
                    .as(sql)
                    .isEmpty();
        }
    }

    @Test
    void namesTheObjects() {
        assertThat(ddl("drop temporary tables if exists a, b.c").names())
                .containsExactly(TableName.of("a"), new TableName("b", "c"));
        assertThat(ddl("rename table a to b, c to a").names())
                .extracting(TableName::name)
                .containsExactly("a", "b", "c", "a");
        for (String sql : List.of(
                "create unique index i on t (a)",
                "drop index i on t",
                "truncate t",
                "create trigger g before insert on t for each row begin do 1; end")) {
            assertThat(ddl(sql + ";").names()).containsExactly(TableName.of("t"));
            assertThat(ddl(sql + ";").text()).isEqualTo(sql);
        }
    }

    private static DataType type(String name, String... arguments) {
        return new DataType(name, List.of(arguments), false, null, null, false);
    }

    private static Ddl ddl(String sql) {
        return (Ddl) Parser.parse(sql);
    }
}
