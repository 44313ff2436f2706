package org.shardscope.engine.catalog.vindex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardscope.engine.catalog.VSchema;

class VindexTest {
    private static ComputedVindex vindex(String type, String params) {
        String json = "{\"sharded\": true, \"vindexes\": {\"v\": {\"type\": \"%s\", \"params\": {%s}}}}"
                .formatted(type, params.replace('\'', '"'));
        return (ComputedVindex) VSchema.parse(json).vindexes().get("v");
    }

    private static String id(ComputedVindex vindex, Object... values) {
        return String.valueOf(vindex.map(values(values)));
    }

    private static List<VindexValue> values(Object... values) {
        return Stream.of(values)
                .map(value ->
                        value instanceof Integer number ? VindexValue.of(number) : VindexValue.ofText((String) value))
                .toList();
    }

    /** The values are those that Vitess's own unit tests expect. */
    @ParameterizedTest
    @CsvFileSource(resources = "vindex-vectors.tsv", delimiter = '\t', numLinesToSkip = 1, emptyValue = "")
    void givesTheKeyspaceIdsOfVitess(String type, String sqlType, String text, String expected) {
        VindexValue value =
                switch (sqlType) {
                    case "NULL" -> VindexValue.NULL;
                    case "VARBINARY", "VARCHAR" ->
                        text.startsWith("0x")
                                ? VindexValue.ofBytes(HexFormat.of().parseHex(text.substring(2)))
                                : VindexValue.ofText(text);
                    default -> VindexValue.ofInteger(text);
                };
        assertThat(vindex(type, "").map(List.of(value))).hasToString(expected);
    }

    /** The keys are those of golang.org/x/text 0.28. */
    @ParameterizedTest
    @CsvSource({
        "Йод, 1a1f1a7719c5",
        "И\u0306од, 1a1f1a7719c5",
        "เกม, 248824c224a8",
        "l·l, 17111711",
        "中文㐀, 814e2d816587823400",
        "한국, 316831d43235315631e13232",
        "Straße, 17f3181617bd15ef17f317f3164c"
    })
    void weighsContractionsIdeographsAndHangulAsGoDoes(String text, String key) {
        assertThat(LooseWeights.key(text.getBytes(UTF_8))).asHexString().isEqualToIgnoringCase(key);
    }

    @Test
    void valuesThatAreNoNumbersHaveNoShard() {
        assertThat(id(vindex("hash", ""), "-1")).isEqualTo("null");
        assertThat(id(vindex("hash", ""), "1.1")).isEqualTo("null");
        assertThat(id(vindex("numeric", ""), -1)).isEqualTo("null");
        assertThat(vindex("hash", "").map(List.of(VindexValue.NULL))).isNull();
        assertThat(vindex("unicode_loose_md5", "").map(List.of(VindexValue.ofBytes(new byte[] {-1}))))
                .isNull();
    }

    @Test
    void multicolSharesEightBytesFromTheLeft() {
        ComputedVindex three = vindex("multicol", "'column_count': '3'");
        assertThat(id(three, 1, 2, 3)).isEqualTo("166b40" + "06e7ea" + "4eb1");
        assertThat(three.mapLeading(values(1))).hasToString("166b40-166b41");
        assertThat(three.cost()).isEqualTo(3);

        ComputedVindex mixed =
                vindex("multicol", "'column_count': '2', 'column_vindex': 'binary,binary', 'column_bytes': '3'");
        assertThat(id(mixed, "a", "b")).isEqualTo("610000" + "62");
    }

    @Test
    void regionComesBeforeTheHash(@TempDir Path folder) throws IOException {
        ComputedVindex numbered = vindex("region_experimental", "'region_bytes': '1'");
        assertThat(id(numbered, 255, 1)).isEqualTo("ff166b40b44aba4bd6");
        assertThat(numbered.mapLeading(values(255))).hasToString("ff-");

        Path map = Files.writeString(folder.resolve("regions.json"), "{\"Peru\": 258}");
        ComputedVindex named = vindex("region_json", "'region_bytes': '2', 'region_map': '%s'".formatted(map));
        assertThat(id(named, 1, "Peru")).isEqualTo("0102166b40b44aba4bd6");
        assertThat(id(named, 1, "Chad")).isEqualTo("null");
    }

    @Test
    void staticMapFallsBackForOtherNumbers() {
        String map = "'json': '{\\'3\\': 2}'";
        assertThat(id(vindex("numeric_static_map", map), 3)).isEqualTo("0000000000000002");
        assertThat(id(vindex("numeric_static_map", map), 4)).isEqualTo("0000000000000004");
        assertThat(id(vindex("numeric_static_map", map + ", 'fallback_type': 'hash'"), 4))
                .isEqualTo("d2fd8867d50d2dfe");
    }

    @Test
    void cfcHashesEachPieceSoThatPrefixesHaveRanges() {
        ComputedVindex cfc = vindex("cfc", "'hash': 'md5', 'offsets': '[4]'");
        assertThat(id(cfc, "TESTTest")).isEqualTo("033bd94b" + "0cbc6611");
        assertThat(id(cfc, "TES")).isEqualTo("null");
        assertThat(cfc.mapBytePrefix("TESTT".getBytes(UTF_8))).hasToString("033bd94b-033bd94c");
        assertThat(cfc.mapBytePrefix("TE".getBytes(UTF_8))).isEqualTo(KeyRange.ALL);
        assertThat(id(vindex("cfc", ""), "ab")).isEqualTo("6162");
    }

    @Test
    void lookupHashStoresTheNumberBehindTheId() {
        LookupVindex lookup = new LookupVindex("v", "lookup_hash", Map.of(), null);
        assertThat(lookup.target(KeyspaceId.parse("d2fd8867d50d2dfe")).sql()).isEqualTo("4");
        assertThat(lookup.readTarget("4".getBytes(UTF_8))).hasToString("d2fd8867d50d2dfe");
    }
}
