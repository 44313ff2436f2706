package org.shardscope.app.workbench.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.client.sql.ResultColumn;

class RowsTest {
    @TempDir
    private Path folder;

    private RowStore store(String[]... rows) throws IOException {
        RowStore store = new RowStore(
                List.of(
                        new ResultColumn("n", "INT", ResultColumn.Kind.NUMBER),
                        new ResultColumn("-n", "VARCHAR", ResultColumn.Kind.TEXT)),
                new Spool(folder));
        for (String[] row : rows) {
            store.add(Stream.of(row)
                    .map(value -> value == null ? null : value.getBytes(UTF_8))
                    .toArray(byte[][]::new));
        }
        return store;
    }

    @Test
    void rowsOfAnySizeComeBackFromDiskAndLeaveNoFile() throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        List<byte[][]> rows = new ArrayList<>();
        RowStore store = store();
        for (int i = 0; i < 2000; i++) {
            byte[] value = new byte[random.nextInt(400) == 0 ? 300_000 : random.nextInt(3)];
            random.nextBytes(value);
            rows.add(new byte[][] {random.nextBoolean() ? null : new byte[] {(byte) i}, value});
            store.add(rows.getLast());
        }
        List<byte[][]> read = new ArrayList<>();
        // A cancelled task interrupts its reader, which must not cost the others the file.
        Thread.currentThread().interrupt();
        store.forEach(7, 2000, read::add);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(Arrays.deepEquals(read.toArray(), rows.subList(7, 2000).toArray()))
                .isTrue();
        assertThat(folder).isEmptyDirectory();
        store.spool().release();
        assertThatThrownBy(() -> store.page(0)).hasMessageContaining("closed");
    }

    @Test
    void copiedTextStaysTextInASpreadsheet() throws IOException {
        RowStore store =
                store(new String[] {"-1", "=1+1"}, new String[] {null, "NULL"}, new String[] {"007", "a\t\"b"});
        assertThat(ClipboardText.of(store, CellRange.all(store), true))
                .isEqualTo("n\t'-n\n-1\t'=1+1\nNULL\t\"NULL\"\n007\t\"a\t\"\"b\"");
        assertThat(ClipboardText.of(store, CellRange.of(0, 1), false)).isEqualTo("=1+1");
        assertThat(ClipboardText.as(Format.CSV, store, new CellRange(0, 0, 1, 1), (_, _) -> Set.of()))
                .isEqualTo("\uFEFF\"n\",\"'-n\"\r\n-1,\"'=1+1\"\r\n,\"NULL\"\r\n");
        assertThat(ClipboardText.as(Format.JSON, store, new CellRange(1, 0, 2, 1), (_, _) -> Set.of()))
                .isEqualTo("""
                [
                  {"n": null, "-n": "NULL"},
                  {"n": 7, "-n": "a\\t\\"b"}
                ]
                """);
    }

    @Test
    void theViewerLaysValuesOutWithoutChangingThem() {
        assertThat(ValueForm.JSON.layOut("{\"a\":1.10,\"a\":[18446744073709551615]}".getBytes(UTF_8)))
                .contains("{\n  \"a\": 1.10,\n  \"a\": [\n    18446744073709551615\n  ]\n}");
        assertThat(ValueForm.XML.layOut("<a><b c=\"1\">é</b></a>".getBytes(UTF_8)))
                .contains("<a>\n  <b c=\"1\">é</b>\n</a>");
        assertThat(ValueForm.XML.layOut("<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>".getBytes(UTF_8)))
                .isEmpty();
        assertThat(ValueForm.HEX.layOut(new byte[] {0, 'A', -1})).contains("00000  00 41 FF                 .A.\n");
        assertThat(ValueForm.of(new ResultColumn("a", "TEXT", ResultColumn.Kind.TEXT), "{not json".getBytes(UTF_8)))
                .isEqualTo(ValueForm.TEXT);
    }
}
