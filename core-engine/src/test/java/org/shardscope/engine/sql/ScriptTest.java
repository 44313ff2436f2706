package org.shardscope.engine.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ScriptTest {
    private static final String FILE = """
            -- a comment; with a semicolon
            insert into t values ('a;\\'
            b', `c;`); /* ; */ select 1--1;
            DELIMITER $$
            create procedure p() begin select 1; end$$
            delimiter ;
            /*!40101 set names utf8 */;;
            select 2 # no delimiter""";

    @Test
    void aDelimiterMayBeQuoted() {
        assertThat(Script.splitFile(
                        "DELIMITER '$$'\nselect 1; select 2$$\ndelimiter \"a b\" \nselect 3 a b\nDELIMITER `;`\nselect 4; select 5",
                        Dialect.DEFAULT))
                .extracting(Script.Piece::text)
                .containsExactly("select 1; select 2", "select 3", "select 4", "select 5");
    }

    @Test
    void cutsAFileWithItsLineNumbers() {
        assertThat(Script.splitFile(FILE, Dialect.DEFAULT))
                .containsExactly(
                        new Script.Piece("insert into t values ('a;\\'\nb', `c;`)", 2),
                        new Script.Piece("select 1--1", 3),
                        new Script.Piece("create procedure p() begin select 1; end", 5),
                        new Script.Piece("/*!40101 set names utf8 */", 7),
                        new Script.Piece("select 2 # no delimiter", 8));
    }

    @Test
    void aByteOrderMarkAndLineEndingsChangeNothing() {
        assertThat(Script.splitFile(FILE.replace("\n", "\r"), Dialect.DEFAULT))
                .isEqualTo(Script.splitFile(FILE, Dialect.DEFAULT));
        assertThat(Script.splitFile("\uFEFF" + FILE.replace("\n", "\r\n"), Dialect.DEFAULT))
                .isEqualTo(Script.splitFile(FILE, Dialect.DEFAULT));
    }

    @Test
    void aStoredProgramStaysWholeInAMultiStatement() {
        for (String program : List.of(
                "begin",
                "create table event (begin int, end int)",
                "create trigger g before insert on t for each row if new.a then set new.b = if(1, 2, 3); end if",
                "create function f() returns int begin return case when 1 then case when 2 then 3 end end; end",
                "create procedure p() l: begin declare exit handler for not found begin do 1; end; drop table if exists t; repeat select end from t; until 1 end repeat; end l",
                "begin not atomic while 0 do case 1 when 1 then do 1; end case; end while; end")) {
            assertThat(Script.split(program + "; select 1;", Dialect.MARIADB))
                    .extracting(Script.Piece::text)
                    .containsExactly(program, "select 1");
        }
    }
}
