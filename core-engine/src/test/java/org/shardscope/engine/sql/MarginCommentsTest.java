package org.shardscope.engine.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MarginCommentsTest {
    @Test
    void bothEndsGoBeforeTheStatement() {
        assertThat(MarginComments.of("/* a */ select /* b */ 1 /* c */;")).isEqualTo("/* a */ /* c */ ");
    }

    @Test
    void whatIsPassedOnAddsNothingToAStatement() {
        List<String> pieces = List.of("/*", "*/", "/*!", "/*M!", "/*+", "/", "*", "'", "--", "\n", ";", " ", "x");
        Random random = new Random(1);
        for (int i = 0; i < 50_000; i++) {
            StringBuilder sql = new StringBuilder();
            random.ints(random.nextInt(8), 0, pieces.size()).forEach(piece -> sql.append(pieces.get(piece)));
            String comments = MarginComments.of(sql.toString());
            assertThat(comments).as(sql.toString()).doesNotContain("/*!", "/*M!", "/*+");
            assertThat(Lexeme.scan(comments + "y", Dialect.MARIADB))
                    .as(sql.toString())
                    .extracting(Lexeme::value)
                    .containsExactly("y");
        }
    }
}
