package org.shardscope.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HttpReplyTest {
    /** vtgate's page of plans has each statement as a key. */
    @Test
    void readsAKeyOfAnyLength() throws Exception {
        String insert = "insert into t values " + "(:vtg1 /* INT64 */), ".repeat(5_000);
        byte[] page = ("{\"" + insert + "\": {\"ExecCount\": 1}}").getBytes(UTF_8);
        assertThat(new HttpReply("The gateway", 200, page)
                        .json()
                        .path(insert)
                        .path("ExecCount")
                        .asInt())
                .isEqualTo(1);
    }
}
