package org.shardscope.app.workbench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.shardscope.client.sql.Column;
import org.shardscope.client.sql.SqlResult;

class ClipboardTextTest {
    private static final SqlResult.Rows RESULT = new SqlResult.Rows(
            List.of(new Column("n", "INT", Column.Kind.NUMBER), new Column("-n", "VARCHAR", Column.Kind.TEXT)),
            List.of(Arrays.asList("-1", "=1+1"), Arrays.asList(null, "NULL"), Arrays.asList("3", "a\t\"b\"")),
            3);

    @Test
    void textStaysTextInASpreadsheet() {
        assertThat(ClipboardText.of(RESULT, List.of(0, 1, 2), List.of(0, 1), true))
                .isEqualTo("n\t'-n\n-1\t'=1+1\nNULL\t\"NULL\"\n3\t\"a\t\"\"b\"\"\"");
    }

    @Test
    void oneCellIsCopiedExactly() {
        assertThat(ClipboardText.of(RESULT, List.of(2), List.of(1), false)).isEqualTo("a\t\"b\"");
    }
}
