"""The formats of memberships and lengths, declared as data.

A column gives one of these fields: contig, bin, length, start and end (for a length), taxon,
a rank, coverage, gc, copies, sample, assembly and run. Column names are written in lower case,
without punctuation. A new format is an entry in FORMATS, and perhaps a rule in rewrites.py.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from binstore.formats import rewrites
from binstore.formats.rewrites import LINEAGE_RANKS, Row
from binstore.formats.text import COMPRESSIONS


@dataclass(frozen=True, eq=False)
class Format:
    name: str
    columns: Mapping[str, str] = field(default_factory=dict)
    """Fields that the header must have, each with its accepted names, separated by spaces."""
    optional: Mapping[str, str] = field(default_factory=dict)
    order: tuple[str, ...] = ()
    """The fields of a file without a header."""
    first_row: str = ""
    """Pattern of the rows of a file without a header, with tabs unless it has a separator."""
    spelling: str = ""
    """Pattern that the header must have, where anyone might choose the same words."""
    file_name: str = ""
    """Pattern, in any case, of the name of the tool or of its file."""
    separator: str = ""
    """Set where the fields themselves hold separators."""
    ballast: str = ""
    """Pattern of long text in a row that is of no use."""
    unbinned: tuple[str, ...] = ()
    """Labels that are no bin for this tool, besides those that are no bin for any."""
    kind: str | None = None
    rewrite: Callable[[Row], Iterator[Row]] | None = None
    """Turns a row into memberships."""


CONTIG_NAMES = (
    "contig contigid contigname sequenceid sequencename sequence seqid seqname seq "
    "scaffold scaffoldid scaffoldname read readid readname rname node id"
)
BIN_NAMES = (
    "bin binid binname binnum cluster clusterid clustername mag magid "
    "genome genomeid genomename group label"
)
LENGTH_NAMES = "length len contiglen contiglength lengthbp seqlen seqlength size querylength"
TAXON_NAMES = (
    "taxid taxonid taxonomyid ncbitaxid lineage classification gtdbtaxonomy taxonomy taxon"
)
_DETAILS = {"length": LENGTH_NAMES, "taxon": TAXON_NAMES}
_TRUE = {"genome": "genome genomeid genomename"}  # Beside a bin, it is the one for a truth.
_SPAN = {
    "span_start": "startposition start refstart referencestart sequencestart genomestart sstart",
    "span_end": "endposition end stop refend referenceend sequenceend genomeend send",
    "source": "contigid sourcecontig sourcesequence sequence replicon chromosome chrom source "
    "reference referenceid refname sseqid",
}
"""Where on its genome a truth says that the contig lies."""
_CONTIG_BIN = ("contig", "bin")
_SAMPLE, _RUN = {"sample": "sample sampleid samplename"}, {"run": "run binner tool"}
_ANY_RANK = "|".join(LINEAGE_RANKS)
_OWNERS = _SAMPLE | _RUN
_COVERAGE = {"coverage": "coverage cov depth meandepth abundance"}

CAMI = Format("cami", {"contig": "sequenceid"}, {"bin": "binid", **_DETAILS, **_SPAN})
TABLE = Format("table", {"contig": CONTIG_NAMES, "bin": BIN_NAMES}, _DETAILS | _TRUE | _SPAN)
CONTIG_LISTS = Format("contig-lists", rewrite=rewrites.contig_list)
TAXA = Format(
    "taxa", {"contig": f"{CONTIG_NAMES} usergenome", "taxon": TAXON_NAMES}, _DETAILS | _OWNERS
)
LENGTHS = Format(
    "lengths",
    {"contig": f"{CONTIG_NAMES} name", "length": LENGTH_NAMES},
    _COVERAGE,
    order=("contig", "length"),
)
COVERAGE = Format("coverage", {"contig": f"{CONTIG_NAMES} name", **_COVERAGE})
FASTA = Format("fasta")
GFA = Format("gfa")
HYASP_FASTA = Format("hyasp-fasta", file_name=r"^putative_plasmid_contigs\.fasta", kind="plasmid")
CONCOCT = Format(
    "concoct",
    {"contig": "contigid", "bin": "clusterid"},
    _DETAILS,
    order=_CONTIG_BIN,
    file_name=r"concoct|clustering_(gt\d+|merged)\.csv",
)
NF_CORE = Format(
    "nf-core",
    {"sample": "assemblyid", "contig": "contigid", "run": "binner", "bin": "binid"},
    file_name=r"contig_to_bin_map\.tsv",
)

# The first whose header fits is taken.
FORMATS = [
    Format(
        "camisim",
        {"contig": "anonymouscontigid anonymousreadid", "bin": "genomeid"},
        {"taxon": "taxid", "start": "startposition", "end": "endposition", "source": "contigid"},
    ),
    NF_CORE,
    Format(
        "mob-recon",
        {"molecule": "moleculetype", "bin": "primaryclusterid", "contig": "contigid"},
        {"length": "size"},
        file_name=r"contig_report\.txt",
        unbinned=("-",),
        kind="plasmid",
        rewrite=rewrites.mob_recon,
    ),
    Format(
        "mob-recon-2",
        {"file": "fileid", "bin": "clusterid", "contig": "contigid"},
        {"length": "contiglength"},
        kind="plasmid",
        rewrite=rewrites.mob_recon,
    ),
    Format(
        "gplas",
        {"contig": "number", "bin": "bin component"},
        {"length": "length"},
        file_name=r"_results\.tab",
        kind="plasmid",
    ),
    Format(
        "plasbin-flow",
        {"bin": "plsid", "flow": "flow"},
        kind="plasmid",
        rewrite=rewrites.plasbin_flow,
    ),
    Format(
        "hyasp",
        order=("bin", "contig"),
        first_row=r"plasmid_\d+; ?[^;]+[+-]$",
        separator=";",
        kind="plasmid",
        rewrite=rewrites.hyasp,
    ),
    *(
        Format(
            "long-table",
            {**TABLE.columns, **one},
            {**TABLE.optional, **other, "copies": "copies"},
        )
        for one, other in [(_SAMPLE, _RUN | {"assembly": "assembly"}), (_RUN, {})]
    ),
    Format(
        "plaseval",
        {"bin": "plasmid", "contig": "contig"},
        {"length": LENGTH_NAMES, **_OWNERS},
        order=("bin", "contig", "length"),
        kind="plasmid",
    ),
    Format(
        "metabat2",
        {"contig": "contigname sequencename", "bin": "clusterid binnum"},
        order=_CONTIG_BIN,
        spelling="(?i)ContigName|BinNum",
        file_name=r"metabat|MemberMatrix",
        unbinned=("0",),
    ),
    CONCOCT,
    Format(
        "vamb",
        {"contig": "contigname", "bin": "clustername"},
        order=("bin", "contig"),
        file_name=r"(vae|aae_[yz])_clusters(_(un)?split)?\.tsv",
    ),
    Format("semibin2", order=_CONTIG_BIN, file_name=r"semibin|^contig_bins\.tsv"),
    Format("das-tool", order=_CONTIG_BIN, file_name=r"DASTool_(contig|scaffolds)2bin"),
    Format("comebin", order=_CONTIG_BIN, file_name="comebin"),
    Format("metabinner", order=_CONTIG_BIN, file_name="metabinner"),
    Format("solidbin", order=_CONTIG_BIN, file_name=r"solidbin|with_postprocess\.tsv"),
    Format("graphbin", order=_CONTIG_BIN, file_name=r"graphbin2?_output\.csv"),
    Format("binette", order=_CONTIG_BIN, file_name=r"final_contig_to_bin\.tsv"),
    Format("metacoag", order=_CONTIG_BIN, file_name=r"contig_to_bin\.tsv"),
    Format("contig-bin", order=(*_CONTIG_BIN, "length")),
    Format("bin-contig", order=("bin", "contig", "length")),
    TABLE,
    Format(
        "cat",
        {"contig": "contig", "verdict": "classification", "reason": "reason", "taxon": "lineage"},
        rewrite=rewrites.cat,
    ),
    TAXA,
    *(
        Format(
            "ranks",
            {"contig": CONTIG_NAMES, "genus": "genus", neighbour: neighbour},
            {rank: rank for rank in (*LINEAGE_RANKS, "kingdom")}
            | {"domain": "domain superkingdom", "length": LENGTH_NAMES, **_OWNERS},
            rewrite=rewrites.ranks_in_columns,
        )
        for neighbour in ("species", "family")
    ),
    Format(
        "kraken2",
        order=("", "contig", "taxon", "length"),
        first_row=r"[CU]\t[^\t]+\t(\d+|[^\t]+ \(taxid \d+\))(\t[\d|]+(\t[^\t]*)?)?$",
        # The hits of each k-mer, and the two lengths of a read pair.
        ballast=r"(?m)\t(?:\d+\|\d+(?:\t[^\t\n]*+)?|(?:\d+|A|\|):[^\t\n]*+)\t*$",
    ),
    Format(
        "mmseqs2",
        order=("contig", "taxon", *[""] * 8),
        first_row=rf"[^\t]+\t\d+\t(no rank|clade|strain|\w*(kingdom|{_ANY_RANK}))\t\D",
    ),
    Format(
        "taxaassign",
        order=("contig", *LINEAGE_RANKS[1:]),
        first_row=r"[^\t]+(\t[A-Za-z_'\[][^\t]*){6}$",
        rewrite=rewrites.ranks_in_columns,
    ),
    Format(
        "depth",
        {"contig": "contigname", "length": "contiglen", "coverage": "totalavgdepth"},
    ),
    Format("fai", order=("contig", "length", "", "", "", ""), first_row=r"\S+(\t\d+){4,5}$"),
    LENGTHS,
    COVERAGE,
]

BY_NAME = {known.name: known for known in [CAMI, *FORMATS, CONTIG_LISTS, FASTA, HYASP_FASTA, GFA]}
TITLES = {name for known in FORMATS for names in known.columns.values() for name in names.split()}
"""The column names by which some format is recognised."""

_BARE = {
    known: re.compile(known.file_name, re.IGNORECASE)
    for known in FORMATS
    if known.order and known.file_name
}
_ANY_BARE = re.compile("|".join(pattern.pattern for pattern in _BARE.values()), re.IGNORECASE)


def named_in(*names: str | None) -> Format:
    """Tell by name the tool behind a table of two bare columns, which all look alike."""
    for name in filter(None, names):
        if _ANY_BARE.search(name):
            found = [known for known, pattern in _BARE.items() if pattern.search(name)]
            # A name such as concoct_vs_metabat must not make a bin vanish.
            return min(found, key=lambda known: len(known.unbinned))
    return TABLE


COMPRESSED = rf"(?:\.(?:bgz|{'|'.join(COMPRESSIONS)}))?"
SEQUENCE_SUFFIX = rf"\.(?:fa|fasta|fna|fas|fsa|mfa|ffn|fq|fastq){COMPRESSED}"

NO_BIN = (
    r"(?i)^(-1(\.0)?|chromosome|chromosomal|unclassified|noise|no[ _]?bin|not[ _]?binned)?$"
    rf"|(^|\.)chromosome{SEQUENCE_SUFFIX}$|^unbinned[._-]|DASToolUnbinned"
    r"|^([^;]*[._-])?(unbinned(_contigs)?|unassigned|unclustered|noclass|tooshort|lowdepth)"
    rf"(\.(\d+|pooled|remaining))?({SEQUENCE_SUFFIX})?$"
)
"""Labels and file names that are no bin for any tool. Both Python and DuckDB apply it."""
