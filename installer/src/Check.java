import com.github.luben.zstd.Zstd;
import com.sun.jna.Native;
import io.grpc.netty.shaded.io.netty.handler.ssl.OpenSsl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import org.apache.sshd.client.SshClient;
import org.shardscope.app.cli.Main;
import org.shardscope.client.kubernetes.KubeApi;
import org.shardscope.client.kubernetes.Kubeconfig;

/** Runs on the linked runtime, and loads each native library that was left in the jars. */
final class Check {
    private Check() {}

    public static void main(String[] arguments) throws Exception {
        DriverManager.getConnection("jdbc:sqlite::memory:").close();
        DriverManager.getConnection("jdbc:duckdb:").close();
        OpenSsl.ensureAvailability();
        Zstd.compressBound(Native.POINTER_SIZE);
        try (SshClient ssh = SshClient.setUpDefaultClient()) {
            ssh.start();
        }
        // Most of fabric8's jars are left out. This asks no server.
        Path kubeconfig = Files.writeString(Files.createTempFile("kubeconfig", ".yaml"), """
                clusters: [{name: c, cluster: {server: "https://127.0.0.1:1"}}]
                contexts: [{name: c, context: {cluster: c}}]
                """);
        new KubeApi(new Kubeconfig(List.of(kubeconfig)), "c").close();
        Files.delete(kubeconfig);
        Main.main(new String[] {"--version"});
    }
}
