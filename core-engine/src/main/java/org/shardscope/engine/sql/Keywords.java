package org.shardscope.engine.sql;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words with a meaning of their own, as found by trying every keyword on MariaDB 10.11 and MySQL 8.4. */
final class Keywords {
    private static final Set<String> RESERVED = words("""
            accessible add all alter analyze and as asc asensitive before between bigint binary blob both by call
            cascade case change char character check collate column condition constraint continue convert create cross
            current_date current_time current_timestamp current_user cursor databases day_hour day_microsecond
            day_minute day_second dec decimal declare default delayed delete desc describe deterministic distinct
            distinctrow div double drop dual each else elseif enclosed escaped except exists exit explain false fetch
            float float4 float8 for force foreign from fulltext grant group having high_priority hour_microsecond
            hour_minute hour_second if ignore in index infile inner inout insensitive insert int int1 int2 int3 int4
            int8 integer intersect interval into is iterate join key keys kill leading leave left like limit linear
            lines load localtime localtimestamp lock long longblob longtext loop low_priority match maxvalue mediumblob
            mediumint mediumtext middleint minute_microsecond minute_second mod modifies natural no_write_to_binlog not
            null numeric on optimize optionally or order out outer outfile over partition precision primary procedure
            purge range read read_write reads real recursive references regexp release rename repeat replace require
            resignal restrict return revoke right rlike row_number rows schemas second_microsecond select sensitive
            separator set show signal smallint spatial specific sql sql_big_result sql_calc_found_rows sql_small_result
            sqlexception sqlstate sqlwarning ssl starting straight_join table terminated then tinyblob tinyint tinytext
            to trailing trigger true undo union unique unlock unsigned update usage use using utc_date utc_time
            utc_timestamp values varbinary varchar varcharacter varying when where while with write xor year_month
            zerofill""");
    private static final Set<String> RESERVED_BY_MARIADB = words("""
            current_role delete_domain_id do_domain_ids ignore_domain_ids master_demote_to_replica
            master_demote_to_slave master_ssl_verify_server_cert offset page_checksum parse_vcol_expr portion
            ref_system_id returning stats_auto_recalc stats_persistent stats_sample_pages""");
    private static final Set<String> RESERVED_BY_MYSQL = words("""
            cube cume_dist database dense_rank empty first_value function generated get grouping groups io_after_gtids
            io_before_gtids json_table lag last_value lateral lead manual nth_value ntile of optimizer_costs option
            parallel percent_rank qualify rank row schema stored system tablesample virtual window""");

    /** Not reserved, yet read as keywords in some places where a name may stand. */
    private static final Set<String> AMBIGUOUS = words("""
            member sounds sql_buffer_result sql_cache sql_no_cache unbounded quick history value next""");

    /** Built-in only when the bracket follows at once, unless IGNORE_SPACE is set. */
    static final Set<String> TIGHT_FUNCTIONS = words("""
            adddate bit_and bit_or bit_xor cast count curdate curtime date_add date_sub extract group_concat
            json_arrayagg json_objectagg max mid min now position session_user std stddev stddev_pop stddev_samp subdate
            substr substring sum system_user trim var_pop var_samp variance""");

    static final Set<String> RESERVED_FUNCTIONS = words("""
            char convert cume_dist database default dense_rank first_value grouping if insert lag last_value lead left
            mod nth_value ntile percent_rank rank repeat replace right row_number schema values""");

    static final Set<String> BRACKETLESS_FUNCTIONS = words("""
            current_date current_role current_time current_timestamp current_user localtime localtimestamp utc_date
            utc_time utc_timestamp""");

    static final Set<String> AGGREGATES = words("""
            avg bit_and bit_or bit_xor count group_concat json_arrayagg json_objectagg max min st_collect std stddev
            stddev_pop stddev_samp sum var_pop var_samp variance""");

    static final Set<String> UNITS = words("""
            microsecond second minute hour day week month quarter year second_microsecond minute_microsecond
            minute_second hour_microsecond hour_second hour_minute day_microsecond day_second day_minute day_hour
            year_month""");

    private static final Set<String> CHARSETS = words("""
            armscii8 ascii big5 binary cp1250 cp1251 cp1256 cp1257 cp850 cp852 cp866 cp932 dec8 eucjpms euckr gb18030
            gb2312 gbk geostd8 greek hebrew hp8 keybcs2 koi8r koi8u latin1 latin2 latin5 latin7 macce macroman sjis swe7
            tis620 ucs2 ujis utf16 utf16le utf32 utf8 utf8mb3 utf8mb4 filename""");

    private static final Set<String> QUOTED = Stream.of(
                    RESERVED, RESERVED_BY_MARIADB, RESERVED_BY_MYSQL, AMBIGUOUS, TIGHT_FUNCTIONS)
            .flatMap(Set::stream)
            .collect(Collectors.toUnmodifiableSet());

    private Keywords() {}

    static boolean isReserved(String word, Dialect dialect) {
        return RESERVED.contains(word)
                || (dialect.isMariaDb() ? RESERVED_BY_MARIADB : RESERVED_BY_MYSQL).contains(word);
    }

    static boolean isIntroducer(String word) {
        return word.startsWith("_") && CHARSETS.contains(word.substring(1));
    }

    /** Whether either server could take this lower-case word for something other than a name. */
    static boolean needsQuotes(String word) {
        return QUOTED.contains(word) || isIntroducer(word);
    }

    static Set<String> words(String text) {
        return Set.of(text.split("\\s+"));
    }
}
