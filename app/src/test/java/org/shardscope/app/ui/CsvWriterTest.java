package org.shardscope.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class CsvWriterTest {
    @Test
    void whatASpreadsheetWouldRewriteIsMarkedAsText() {
        for (String text : List.of("007", " 01234", "1.10", "12E5", "4111111111111111", "1/2", "3-4")) {
            assertThat(CsvWriter.inert(text)).isEqualTo("'" + text);
        }
        for (String text : List.of("0", "42", "0.5", "2024-01-02", "08:30:00", "0x00FF", "007 Bond")) {
            assertThat(CsvWriter.inert(text)).isEqualTo(text);
        }
        assertThat(CsvWriter.whole("9007199254740993")).isEqualTo("'9007199254740993");
        assertThat(CsvWriter.whole("900719925474099")).isEqualTo("900719925474099");
    }

    @Test
    void aProgramGetsEveryValueAsItIs() throws IOException {
        StringWriter out = new StringWriter();
        try (CsvWriter csv = CsvWriter.exact(out, List.of("zip", "phone", "id"))) {
            csv.text("007");
            csv.text("+49 30");
            csv.number("9007199254740993");
            csv.endRow();
        }
        assertThat(out).hasToString("\"zip\",\"phone\",\"id\"\r\n\"007\",\"+49 30\",9007199254740993\r\n");
    }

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
