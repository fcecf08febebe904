"""What the cases read, besides the released examples."""

import struct

LCS_MAGIC = 0x123456789ABCDEF0
FILES: dict[str, str | bytes] = {
    "pages.in": "3 8\n1\n1\n2\n3\n4\n2\n5\n4\n",
    "overtakes.in": "3 4\n2\n3\n3\n1\n",
    "prefix.in": "5 2\n4 2\n",
    "blocks.lis": "10 4 0 0\n12 4 0 1\n40 1 0 2\n10 2 0 3\n",
    "program.lackey": "I  0401ab70,3\n S 1ffefff8,8\n L 0401affe,4\n M 1ffefff0,8\nI  0401ab73,5\n",
    "disk.msr": "128166372003061629,web,0,Read,8192,24576,41\n128166372003061729,web,0,Write,4096,8192,52\n",
    "hosts.log": "".join(
        f'{host}.org:80 ::1 - - [01/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 9\n' for host in "ab"
    ),
    "envoy.log": '[2026-03-01T10:00:00.000Z] "GET / HTTP/1.1" 200 - 0 12 3 2 "-" "curl" "id" "a.org" "-"\n',
    "addresses.txt": "0041f7a0 R\n13f5e2c0 W\n0041f7c0 R\n05e78900 R\n",
    "sectors.txt": "8;1024;r\n9;8192;w\n8;512;r\n",
    "flawed.csv": "key,size\na,1\nb,x\na,1\n",
    "awkward.txt": 'a;b\n=1+1\n"c",d\né\u009b\na;b\n',
    "elapsed.txt": "a;1;61.5;x\nb;1;60.5;x\na;2;120;x\nb;2;121.25;x\nc;1;59;y\n",
    "first.csv": "name,place,points\na,1,9\nb,2,7\nc,2,8\nd,4,1\n",
    "second.csv": "name,place,points\nd,1,5\na,2,5\nc,3,2\nb,4,3\n",
    "program.din": "2 1a00\n0 2000 4\n1 3000\n0 1a10\n",
    "program.pin": "0x401a2c: W 0x7ffc0e11a8f0\n0x401a30: R 0x601040\n0x401a34: R 0x7ffc0e11a8f8\n#eof\n",
    "disk.blkparse": "8,0 1 1 0.1 9 Q R 8 + 8 [a]\n8,0 1 2 0.5 9 Q WS 8 + 16 [a]\n8,0 1 3 0.6 9 Q R 64 + 8 [a]\n",
    "disk.vscsi": b"".join(
        struct.pack("<IIIHHQQ", serial, 4096, 1, op, 0x100, block, serial * 10**6)
        for serial, (op, block) in enumerate([(0x28, 8), (0x2A, 16), (0x28, 8)], 1)
    ),
    # Version 2: a set, a get, a delete and a get.
    "objects.lcs": struct.pack("<4Q8152xQ", LCS_MAGIC, 2, 0, 4, LCS_MAGIC)
    + b"".join(struct.pack("<IQIIq", time, 7, 100, op, -1) for time, op in enumerate([3, 1, 9, 1], 1)),
    "keys.u64": struct.pack("<6Q", 1, 2, 1, 3, 2**40, 1),
    "lab.txt": "3\nFIFO\n7\n0\n1\n7\n",
    "log.csv": "time_s,key,op,ttl\n0,a,set,10\n1,a,get,\n3,a,delete,\n4,a,get,\n14,a,get,\n",
    "ops.csv": "t,id,verb,kib,n,life\n1,a,load,1,2,5\n2,b,save,2,1,0\n3,a,drop,1,1,0\n9000,b,load,2,3,0\n",
    "log.jsonl": '{"time":"2026-03-01T10:00:00Z","key":"a","size":5}\n{"time":"2026-03-01T10:00:30Z","key":[7,"a"],"size":1}\n',
    "prompts.jsonl": '{"input_length":9,"hash_ids":[1,2,3]}\n{"input_length":8,"hash_ids":[1,2]}\n',
    "log.twitter": "0,a,3,0,1,get,0\n0,a,3,7,1,set,60\n9,a,3,7,1,get,0\n70,a,3,7,1,get,0\n71,c,1,0,2,delete,0\n",
    "log.meta": "op_time,key,key_size,op,op_count,size,ttl\n1,a,4,GET,2,0,0\n2,a,4,SET,1,50,30\n3,a,4,GET,1,50,0\n",
    "log.ibm": "10 REST.PUT.OBJECT a1 90\n2500 REST.GET.OBJECT a1 90 10 19\n3000 REST.DELETE.OBJECT a1\n",
    "fastf1.csv": "Time,Driver,LapNumber,LapStartTime,FastF1Generated\n0 days 00:46:35,A,1.0,0 days 00:45:00,False\n"
    "0 days 00:46:30,B,1.0,0 days 00:45:00,True\n",
    "ergast.csv": "raceId,driverId,lap,milliseconds\n1,a,1,61500\n1,b,1,60500\n2,a,1,59000\n",
    "alkamel.csv": "NUMBER;LAP_NUMBER;LAP_TIME;CLASS\n3;1;1:01,5;GT\n3;1;1:00,5;P\n",
    "topics.run": "7 Q0 d1 1 9.5 one\n7 Q0 d2 2 8 one\n8 Q0 d2 1 3 one\n",
    "numbered.txt": "1. d2\n2. d1\n",
}

WORKLOADS = ["zipf", "uniform", "loop", "scan"]
PLAIN_ENDINGS = ["txt", "csv", "oracleGeneral"]
ENDINGS = [*PLAIN_ENDINGS, "txt.gz", "csv.zst", "oracleGeneral.xz", "csv.bz2"]
# How the release wrote each file in written/.
WRITERS = {
    **{f"web/web.{ending}": "convert examples/web.csv --limit 30" for ending in ENDINGS},
    **{f"zipf.{ending}": "generate zipf --requests 20 --keys 9" for ending in PLAIN_ENDINGS},
    **{f"program.{ending}": "convert program.lackey" for ending in PLAIN_ENDINGS},
    **{f"awkward.{ending}": "convert awkward.txt --trace-format keys" for ending in ["csv", "oracleGeneral"]},
    **{f"one-key.{ending}": "convert --refs 12345" for ending in ["txt", "csv"]},
    **{f"word-keys.{ending}": "convert --refs 'key size 7-0 [1] key'" for ending in ["txt", "csv"]},
    "shorthand-keys.txt": "convert --refs 'W1 1..3 0x10 W1 0x11'",
    "tiny.txt": "generate uniform --requests 3 --keys 5000",
    "kv.csv": "convert log.csv --model kv",
    "twitter.csv": "convert log.twitter",
    "access.csv": "convert examples/access.log.gz --limit 10",
}
