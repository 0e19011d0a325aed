"""One job on two network namespaces, which only TCP joins. They share the file system."""
from namespaces import host
from sweeps import assert_same_results, write_sweep

SUBNET = "10.9.0"


def bytes_received(space):
    line = next(line for line in space.run("cat", "/proc/net/dev").stdout.splitlines()
                if "wire:" in line)
    return int(line.split(":")[1].split()[0])


def test_a_job_spans_two_hosts(relurate, tmp_path):
    sweep = write_sweep(tmp_path / "sweep.yaml", n=60, replicates=1,
                        more="estimator: [sparse, kernel]\n")
    # The first group has a rank on each host, and the second asks the queue from the far one.
    arguments = "run", sweep, "--ranks-per-fit", 2, "-o"
    with host("near") as near, host("far") as far:
        near.run("ip", "link", "add", "wire", "type", "veth", "peer", "wire", "netns", far.pid)
        for number, space in enumerate([near, far], 1):
            space.run("ip", "address", "add", f"{SUBNET}.{number}/24", "dev", "wire")
            space.run("ip", "link", "set", "wire", "up")
        remote_shell = tmp_path / "remote-shell"
        remote_shell.write_text(f'#!/bin/sh\nshift\nexec {" ".join(far.prefix)} sh -c "$*"\n')
        remote_shell.chmod(0o755)
        done = near.run(
            "mpirun", "--host", f"{SUBNET}.1:1,{SUBNET}.2:3",
            *relurate.command(*arguments, tmp_path / "two.h5"),
            env=relurate.environment({
                "OMPI_MCA_plm_rsh_agent": str(remote_shell), "OMPI_MCA_btl": "tcp,self",
                "OMPI_MCA_btl_tcp_if_include": f"{SUBNET}.0/24",
                "OMPI_MCA_oob_tcp_if_include": f"{SUBNET}.0/24"}))
        assert "on 4 ranks" in done.stderr
        assert bytes_received(far) > 1e6
    relurate(*arguments, tmp_path / "one.h5", ranks=2)
    assert_same_results(tmp_path / "two.h5", tmp_path / "one.h5")
