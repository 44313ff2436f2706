package org.shardscope.engine.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.shardscope.engine.sql.DdlDetail.AlterTable;
import org.shardscope.engine.sql.DdlDetail.ColumnSpec;
import org.shardscope.engine.sql.DdlDetail.CreateTable;
import org.shardscope.engine.sql.DdlDetail.CreateView;
import org.shardscope.engine.sql.DdlDetail.DataType;
import org.shardscope.engine.sql.DdlDetail.ForeignKey;
import org.shardscope.engine.sql.DdlDetail.KeySpec;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Statement.Ddl;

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
                                Literal.string("a"),
                                false,
                                null,
                                false),
                        new ColumnSpec(
                                "price",
                                type("decimal", "8", "2"),
                                true,
                                Literal.of(new BigDecimal("-1.5")),
                                false,
                                null,
                                false),
                        new ColumnSpec(
                                "seen",
                                type("timestamp", "3"),
                                false,
                                Call.of("current_timestamp", Literal.of(3)),
                                false,
                                null,
                                false),
                        new ColumnSpec(
                                "twice",
                                type("int"),
                                true,
                                null,
                                false,
                                Parser.parseExpression("id * 2", Dialect.DEFAULT),
                                true));
        assertThat(table.keys())
                .containsExactly(
                        new KeySpec(KeySpec.Kind.UNIQUE, null, List.of("price")),
                        new KeySpec(KeySpec.Kind.PRIMARY, null, List.of("id", "seen")),
                        new KeySpec(KeySpec.Kind.INDEX, "k", List.of("tier", "")));
        assertThat(table.foreignKeys())
                .containsExactly(new ForeignKey(List.of("id"), TableName.of("p"), List.of("x"), "cascade", "set null"));
        assertThat(table.options())
                .isEqualTo(Map.of("engine", "innodb", "charset", "utf8mb4", "comment", "vitess_sequence"));
    }

    @Test
    void readsWhereATableOrViewComesFrom() {
        assertThat(((CreateTable) ddl("create table a (like b)").detail()).like())
                .isEqualTo(TableName.of("b"));
        assertThat(((CreateTable) ddl("create table a (x int) engine innodb as select 1")
                                .detail())
                        .asSelect())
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
