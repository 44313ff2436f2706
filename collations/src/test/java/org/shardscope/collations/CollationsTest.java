package org.shardscope.collations;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class CollationsTest {
    private static final Collations MYSQL = Collations.of(ServerKind.MYSQL);
    private static final Collations MARIADB = Collations.of(ServerKind.MARIADB);

    @Test
    void listsEveryCollationAndCharacterSet() {
        assertThat(MYSQL.all()).hasSize(286);
        assertThat(MYSQL.characterSets()).hasSize(41);
        assertThat(MARIADB.all()).hasSize(1242);
        assertThat(MARIADB.characterSets()).hasSize(40);
    }

    @Test
    void findsByIdAndAlias() {
        assertThat(MYSQL.byId(255)).map(Collation::name).hasValue("utf8mb4_0900_ai_ci");
        assertThat(MARIADB.byId(255)).isEmpty();
        assertThat(MARIADB.byId(2304)).map(Collation::name).hasValue("utf8mb4_uca1400_ai_ci");
        assertThat(MYSQL.byName("UTF8_General_CI")).map(Collation::id).hasValue(33);
        assertThat(MYSQL.characterSet("utf8")).map(CharacterSet::name).hasValue("utf8mb3");
        assertThat(MYSQL.characterSet("utf8mb4")
                        .orElseThrow()
                        .defaultCollation()
                        .id())
                .isEqualTo(255);
        assertThat(MARIADB.characterSet("utf8mb4")
                        .orElseThrow()
                        .defaultCollation()
                        .id())
                .isEqualTo(45);
    }

    @Test
    void describesLanguageAndSensitivity() {
        Collation japanese = MYSQL.byName("utf8mb4_ja_0900_as_cs").orElseThrow();
        assertThat(japanese.language()).hasValue("Japanese");
        assertThat(japanese.accentSensitive() && japanese.caseSensitive()).isTrue();
        assertThat(japanese.kanaSensitive()).isFalse();
        assertThat(MYSQL.byName("utf8mb4_ja_0900_as_cs_ks").orElseThrow().kanaSensitive())
                .isTrue();
        assertThat(MYSQL.byName("utf8mb4_0900_ai_ci").orElseThrow().language()).isEmpty();
        assertThat(MARIADB.byName("utf16_uca1400_german2_nopad_ai_cs")
                        .orElseThrow()
                        .language())
                .hasValue("German");
        assertThat(MARIADB.byName("utf8mb4_uca1400_nopad_ai_cs").orElseThrow().language())
                .isEmpty();
    }

    @Test
    void replacesWhatACharacterSetLacks() {
        CharacterSet latin1 = MYSQL.characterSet("latin1").orElseThrow();
        assertThat(HexFormat.of().formatHex(latin1.encode("€ő😀"))).isEqualTo("803f3f");
        assertThat(latin1.canEncode('ő')).isFalse();
        assertThat(MYSQL.characterSet("utf8mb3").orElseThrow().canEncode(0x1F600))
                .isFalse();
        assertThat(MYSQL.characterSet("ascii").orElseThrow().decode(new byte[] {'a', (byte) 0x80}))
                .isEqualTo("a?");
        CharacterSet utf8 = MYSQL.characterSet("utf8mb4").orElseThrow();
        assertThat(utf8.decode(HexFormat.of().parseHex("61c3e4b8ad"))).isEqualTo("a?中");
    }

    @Test
    void countsCharactersNotBytes() {
        CharacterSet gb18030 = MYSQL.characterSet("gb18030").orElseThrow();
        byte[] text = gb18030.encode("a中😀b");
        assertThat(gb18030.characterCount(text, 0, text.length)).isEqualTo(4);
        assertThat(gb18030.prefixLength(text, 1, text.length - 1, 2)).isEqualTo(6);
        assertThat(gb18030.decode(text)).isEqualTo("a中😀b");
    }

    @Test
    void wordsTheConflictAsTheServerDoes() {
        Operand left = new Operand(MYSQL.byName("utf8mb4_general_ci").orElseThrow(), Coercibility.IMPLICIT);
        Operand right = new Operand(MYSQL.byName("utf8mb4_unicode_ci").orElseThrow(), Coercibility.IMPLICIT);
        assertThat(left.comparedWith(right)).isEmpty();
        assertThat(left.conflictMessage(right, "="))
                .isEqualTo("Illegal mix of collations (utf8mb4_general_ci,IMPLICIT) and (utf8mb4_unicode_ci,IMPLICIT)"
                        + " for operation '='");
    }
}
