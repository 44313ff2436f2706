package org.shardscope.app.testing;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.workbench.schema.SchemaCatalog;
import org.shardscope.app.workbench.schema.WholeValues;
import org.shardscope.app.workbench.session.GuardedSession;
import org.shardscope.client.sql.ResultSink;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;

/** A table with a column of every type. Its rows, with the ids 1 to 4, hold NULLs and the values that are easiest to spoil. */
public final class EveryType {
    public static final int ROWS = 4;

    /** A name, a type and three values. The FLOATs have the six digits that a server sends. */
    private static final List<String> COLUMNS = """
            tiny|TINYINT|-128|127|0
            flag|TINYINT(1)|0|1|2
            small|SMALLINT UNSIGNED|0|65535|7
            medium|MEDIUMINT|-8388608|8388607|0
            padded|INT(5) ZEROFILL|0|42|4294967295
            big|BIGINT|-9223372036854775808|9223372036854775807|9007199254740993
            huge|BIGINT UNSIGNED|0|18446744073709551615|1000
            amount|DECIMAL(65,30)|-0.5|12345678901234567890123456789012345.123456789012345678901234567891|0
            price|DECIMAL(6,3)|1.234|-999.999|1.1
            single|FLOAT|0.1|-3.40282e38|1.17549e-38
            ratio|DOUBLE|0.30000000000000004|-1.7976931348623157e308|5e-324
            fixed|DOUBLE(8,2)|0.1|-999999.99|0
            one|BIT(1)|0|1|1
            bits|BIT(64)|0|18446744073709551615|49
            day|DATE|'0000-00-00'|'9999-12-31'|'2024-02-00'
            moment|DATETIME(6)|'1000-01-01 00:00:00.000001'|'9999-12-31 23:59:59.999999'|'0000-00-00'
            stamp|TIMESTAMP(3) NULL|'1970-01-02 00:00:00.001'|'2038-01-18 03:14:07'|'2024-03-04 05:06:07.8'
            span|TIME(3)|'-838:59:59'|'100:00:00.001'|'-00:00:00.5'
            era|YEAR|0|1901|2155
            code|CHAR(4) CHARACTER SET utf8mb4|''|' é😀'|'007'
            line|VARCHAR(20) CHARACTER SET utf8mb4|''|'NULL'|' =1+1, "a"; '
            latin|VARCHAR(9) CHARACTER SET latin1|_latin1 x'80E4FF'|_latin1 x'5C4E'|'''x'
            wide|VARCHAR(9) CHARACTER SET utf16|'a'|'😀'|'1/2'
            note|TEXT CHARACTER SET utf8mb4|_utf8mb4 x'610d0a5c273b001af09f98800d'|'0x41'|_utf8mb4 x'EFBBBF095C745C5C'
            story|LONGTEXT CHARACTER SET utf8mb4|REPEAT('ü', 70000)|' '|'{"a": 1}'
            digest|BINARY(3)|x'000000'|x'FF0020'|'abc'
            raw|VARBINARY(9)|x''|x'5c2700ff'|'0x41'
            lump|MEDIUMBLOB|x'00'|REPEAT(x'C3', 70000)|x'0d0a'
            size|ENUM('', '2', 'it''s', 'a,b')|1|2|3
            tags|SET('z', 'a', 'm n')|0|7|2
            doc|JSON|'null'|'{"a": [1, 2.5, "b é"], "c": 18446744073709551615}'|'"text"'
            place|GEOMETRY|POINT(1.5, -2)|ST_GeomFromText('LINESTRING(0 0, 1 1)')|POINT(0, 0)
            """.lines().toList();

    private static final List<String> ONLY_MARIADB = List.of(
            "token|UUID|'00000000-0000-0000-0000-000000000000'|'123e4567-e89b-12d3-a456-426655440000'|NULL",
            "host|INET6|'::'|'2001:db8::ff00:42:8329'|'::ffff:1.2.3.4'");

    private EveryType() {}

    /** Makes the empty table, whose primary key is {@code id}. A sharded keyspace then needs a vindex on that. */
    public static void create(SqlSession session, String table) throws SqlFailure {
        session.execute(
                "CREATE TABLE %s (id BIGINT NOT NULL PRIMARY KEY, %s, twice INT AS (tiny * 2) STORED)"
                        .formatted(
                                table,
                                columns(session).stream()
                                        .map(column -> "`" + column.get(0) + "` " + column.get(1))
                                        .collect(joining(", "))),
                0);
    }

    /** Leaves the session in a mode that takes zero dates. */
    public static void fill(SqlSession session, String table) throws SqlFailure {
        List<List<String>> columns = columns(session);
        session.execute("SET sql_mode = 'STRICT_ALL_TABLES'", 0);
        session.execute(
                "INSERT INTO %s (id, %s) VALUES %s"
                        .formatted(
                                table,
                                columns.stream()
                                        .map(column -> "`" + column.getFirst() + "`")
                                        .collect(joining(", ")),
                                IntStream.rangeClosed(1, ROWS)
                                        .mapToObj(id -> columns.stream()
                                                .map(column -> id == 1 ? "NULL" : column.get(id))
                                                .collect(joining(", ", "(" + id + ", ", ")")))
                                        .collect(joining(", "))),
                0);
    }

    /** Gives the FLOATs more digits than a server sends: among them the largest, and one that a DOUBLE's rounding would spoil. */
    public static void addDigits(SqlSession session, String table) throws SqlFailure {
        session.execute(
                "UPDATE %s SET single = ELT(id - 1, 1234567.8e0, -3.4028234663852886e38, 7.038530691851209e-26) WHERE id > 1"
                        .formatted(table),
                0);
    }

    /** Runs a query as the Workbench does. */
    public static void read(ClusterConnection connection, String keyspace, String query, ResultSink sink)
            throws SqlFailure {
        SchemaCatalog catalog = new SchemaCatalog(connection);
        try (GuardedSession session = GuardedSession.unattended(connection, keyspace)) {
            new WholeValues(catalog).runAfresh(session, query, sink);
        } finally {
            catalog.close();
        }
    }

    /** Each row's stored values as digests, in the order of the ids. */
    public static List<List<String>> bytes(SqlSession session, String table) throws SqlFailure {
        String cells = columns(session).stream()
                .map(column -> "CONCAT('%s=', IFNULL(MD5(CAST(`%<s`%s AS BINARY)), 'NULL'))"
                        .formatted(column.getFirst(), column.get(1).matches("FLOAT|DOUBLE.*") ? " * 1e0" : ""))
                .collect(joining(", "));
        return session.query("SELECT id, twice, %s FROM %s ORDER BY id".formatted(cells, table))
                .rows();
    }

    private static List<List<String>> columns(SqlSession session) throws SqlFailure {
        return Stream.concat(
                        COLUMNS.stream(),
                        ServerIdentity.of(session).isMariaDb() ? ONLY_MARIADB.stream() : Stream.empty())
                .map(line -> List.of(line.split("\\|")))
                .toList();
    }
}
