package org.shardscope.app.connections.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardscope.client.net.Tls;
import org.shardscope.client.support.FanOut;

class ProfileStoreTest {
    private static final Profile ORDERS = new RemoteProfile(
            "a",
            "Bestellungen ü",
            true,
            true,
            new ServiceSettings(
                    "gate:3306", "dba", false, new TlsSettings(Tls.Mode.VERIFIED, "~/ca.pem", "db", "/c.pem", "")),
            new VitessSettings(ServiceSettings.NONE, "gate:15001", "a -> b\nc -> d:1", "dba"),
            new SshSettings("bastion", "me", ""));

    @TempDir
    private Path folder;

    @Test
    void twoWindowsKeepEachOthersProfiles() throws IOException {
        ProfileStore one = new ProfileStore(folder);
        ProfileStore other = new ProfileStore(folder);
        one.save(ORDERS);
        other.save(LocalProfile.BUILT_IN);
        LocalProfile located = LocalProfile.BUILT_IN.withServer(Path.of("/usr/sbin/mysqld"));
        one.save(located);
        assertThat(other.load()).containsExactly(ORDERS, located);
        other.delete("a");
        other.delete("local");
        assertThat(one.load()).isEmpty();
    }

    @Test
    void windowsThatSaveAtOnceLoseNothing() throws IOException {
        List<Profile> profiles = IntStream.range(0, 20)
                .<Profile>mapToObj(i -> new LocalProfile("id" + i, "Name " + i, "/c" + i, "", 2, 1))
                .toList();

        var saved = FanOut.askAtOnce(profiles, profile -> {
            new ProfileStore(folder).save(profile);
            return profile;
        });

        assertThat(saved.failures()).isEmpty();
        assertThat(new ProfileStore(folder).load()).containsExactlyInAnyOrderElementsOf(profiles);
    }

    @Test
    void aFileWrittenByHandGetsVerifiedTls() throws IOException {
        Files.writeString(folder.resolve("connections.json"), """
                \uFEFF{"version": 1,\r
                 "profiles": [{"type": "remote", "id": "a", "name": "A", "sql": {"address": "db", "user": "u"}}]}
                """);
        assertThat(new ProfileStore(folder).load())
                .containsExactly(new RemoteProfile(
                        "a",
                        "A",
                        false,
                        false,
                        new ServiceSettings("db", "u", false, TlsSettings.VERIFIED),
                        null,
                        null));
    }

    @Test
    void aVitessProfileFromBeforeCallerIdsHasNone() throws IOException {
        Files.writeString(folder.resolve("connections.json"), """
                {"version": 1, "profiles": [{"type": "remote", "id": "a", "name": "A", "sql": {"address": "db"},
                                             "vitess": {"gatewayHttp": "gate:15001"}}]}
                """);
        assertThat(((RemoteProfile) new ProfileStore(folder).load().getFirst()).vitess())
                .isEqualTo(new VitessSettings(ServiceSettings.NONE, "gate:15001", "", ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"version": 2}                                                | newer Shardscope
            {"version": 1, "profiles": [                                  | is damaged in line 1
            []                                                            | is not Shardscope's
            {"version": 1, "profiles": [{"type": "local", "id": "../x"}]} | bad or repeated id
            """)
    void aFileThatCannotBeReadIsLeftAlone(String content, String problem) throws IOException {
        Path file = Files.writeString(folder.resolve("connections.json"), content);
        assertThatThrownBy(() -> new ProfileStore(folder).save(ORDERS)).hasMessageContaining(problem);
        assertThat(file).hasContent(content);
    }

    @Test
    void anHttpAddressMayNotCarryAPassword() {
        assertThatThrownBy(() -> new VitessSettings(ServiceSettings.NONE, "https://me:word@gate", "", "").gatewayUri())
                .hasMessageNotContaining("word@");
    }
}
