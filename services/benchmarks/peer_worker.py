"""Runs inside YantrikDB's own venv. Takes a JSON request a line and answers with one."""

import json
import sys
import time

import yantrikdb


def main() -> None:
    db = yantrikdb.YantrikDB(sys.argv[1], embedding_dim=int(sys.argv[2]))
    for line in sys.stdin:
        request, refs = json.loads(line), []
        began = time.perf_counter()
        if "query" in request:
            hits = db.recall(query=request["query"], query_embedding=request["vector"], top_k=10)
            refs = [hit["metadata"]["ref"] for hit in hits]
        else:
            _record(db, request)
        print(json.dumps({"refs": refs, "ms": (time.perf_counter() - began) * 1000}), flush=True)
    db.close()


def _record(db: yantrikdb.YantrikDB, request: dict[str, object]) -> None:
    for _ in range(600):
        try:
            db.record(
                request["text"], embedding=request["vector"], metadata={"ref": request["ref"]}
            )
        except RuntimeError as error:  # it pushes back while its indexer catches up
            last = error
            time.sleep(0.1)
        else:
            return
    raise last


if __name__ == "__main__":
    main()
