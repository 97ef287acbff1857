"""The database's format. A file's version is how many of these it has had: append, and never edit one."""

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    # 1: objectives, and what was done for them
    (
        """CREATE TABLE runs (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            started REAL NOT NULL,
            origin TEXT NOT NULL DEFAULT '',
            status TEXT NOT NULL DEFAULT 'unfinished',
            verified INTEGER NOT NULL DEFAULT 0,
            steps INTEGER NOT NULL DEFAULT 0,
            checks INTEGER NOT NULL DEFAULT 0,
            model_calls INTEGER NOT NULL DEFAULT 0,
            seconds REAL NOT NULL DEFAULT 0,
            summary TEXT NOT NULL DEFAULT '',
            objective TEXT NOT NULL,
            tasks TEXT NOT NULL DEFAULT '[]'
        )""",
        """CREATE TABLE steps (
            run TEXT NOT NULL,
            number INTEGER NOT NULL,
            time REAL NOT NULL,
            kind TEXT NOT NULL DEFAULT '',
            tier TEXT NOT NULL DEFAULT '',
            box TEXT,
            ok INTEGER,
            verified INTEGER NOT NULL DEFAULT 0,
            seconds REAL NOT NULL DEFAULT 0,
            looking_seconds REAL NOT NULL DEFAULT 0,
            screenshot INTEGER,
            description TEXT NOT NULL,
            report TEXT NOT NULL DEFAULT '',
            PRIMARY KEY (run, number)
        )""",
        """CREATE TABLE calls (
            run TEXT NOT NULL,
            step INTEGER NOT NULL,
            time REAL NOT NULL,
            role TEXT NOT NULL,
            seconds REAL NOT NULL,
            prompt_tokens INTEGER NOT NULL,
            reply_tokens INTEGER NOT NULL,
            point TEXT,
            screenshot INTEGER,
            reply TEXT NOT NULL,
            prompt TEXT NOT NULL
        )""",
        "CREATE INDEX calls_by_run ON calls (run)",
        "CREATE TABLE questions (run TEXT NOT NULL, id TEXT NOT NULL, text TEXT NOT NULL, answer TEXT)",
        "CREATE INDEX questions_by_run ON questions (run)",
        """CREATE TABLE screenshots (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            run TEXT NOT NULL,
            time REAL NOT NULL,
            size INTEGER NOT NULL,
            width INTEGER NOT NULL,
            height INTEGER NOT NULL,
            elements TEXT NOT NULL,
            png BLOB NOT NULL
        )""",
        "CREATE INDEX screenshots_by_run ON screenshots (run)",
        "CREATE INDEX screenshots_by_time ON screenshots (time, size)",
    ),
    # 2: the job API's queue. A job that ran has the run with the same id.
    (
        """CREATE TABLE jobs (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            status TEXT NOT NULL,
            desktop TEXT NOT NULL,
            owner TEXT NOT NULL,
            created REAL NOT NULL,
            started REAL,
            finished REAL,
            verified INTEGER NOT NULL DEFAULT 0,
            reason TEXT NOT NULL DEFAULT '',
            objective TEXT NOT NULL,
            sealed INTEGER NOT NULL,
            request BLOB
        )""",
        "CREATE INDEX jobs_by_status ON jobs (status, owner)",
    ),
)
