package org.shardscope.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class CsvWriterTest {
    @Test
    void textStaysTextAndNumbersStayNumbers() throws IOException {
        StringWriter out = new StringWriter();
        try (CsvWriter csv = new CsvWriter(out, List.of("=name"))) {
            csv.text(null);
            csv.text("");
            csv.text(" =1+1");
            csv.text("-5");
            csv.text("a \"b\",\nc");
            csv.number("-0.00000010");
            csv.number("-2+3");
            csv.number(null);
            csv.endRow();
        }
        assertThat(out)
                .hasToString(
                        "\uFEFF\"'=name\"\r\n,\"\",\"' =1+1\",\"'-5\",\"a \"\"b\"\",\nc\",-0.00000010,\"'-2+3\",\r\n");
    }
}
