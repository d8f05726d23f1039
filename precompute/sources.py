"""Where the catalogue's public files are, by their place in a mirror."""

from urllib.parse import quote

from precompute.downloads import Download

# Repository, commit, path there, checksum.
_ON_GITHUB = {
    "spatial/vesselvio_edges.csv": (
        "JacobBumgarner/VesselVio",
        "29f51064470972a3ca2c0963cf4334ea6c1a6f05",
        "sample_data/demo_csv/edges.csv",
        "393ea4219796a94dd95318fb059bf5f7fff973404b25399dd35eb37ba3a5ea66",
    ),
    "spatial/vesselvio_vertices.csv": (
        "JacobBumgarner/VesselVio",
        "29f51064470972a3ca2c0963cf4334ea6c1a6f05",
        "sample_data/demo_csv/vertices.csv",
        "21f03463b7abec2d80ae2d78a5b88a9bf91ade0869c8a80d2a80636ce1142d8c",
    ),
    "spatial/vascular_1.paths.csv": (
        "lukablagoje/three-dimensional-shape-connectivity-physical-networks",
        "ad4b6dc225ba3adda522530daed4f14d57fb9488",
        "1. data/3. final_data/vascular_1.paths.csv",
        "2c07b46e3d57a3155ba00207de3bc45dcaefb7f53bdef74a65c0766818ca5fa3",
    ),
    "spatial/Flow2AmiraPressure.am": (
        "CABI-SWS/reanimate",
        "104da01d2d2b850e75fef750dd7f290a75481e11",
        "data/Mesentery/Flow2AmiraPressure.am",
        "a871901735f8ac8cc86362d48cf1518cb02f4b3ffa9b5b5fa0e9a304923771c5",
    ),
    "spatial/BG001.CNG.swc": (
        "BlueBrain/VessMorphoVis",
        "24c07f023ff867dd5f7841f0a67ac2f522ef3eb7",
        "data/morphologies/swc/BG001.CNG.swc",
        "28e9ce78cf9512f0fb4e635e0d16dd6ba4019d205aa3d411728c419047916877",
    ),
    "spatial/PowerGrid.gml": (
        "gephi/gephi-toolkit-demos",
        "73507a7f7110e6584201fde34c7a1ac5a344cc9a",
        "src/main/resources/org/gephi/toolkit/demos/PowerGrid.gml",
        "f9b4aba8c2b5fd60e52afe745044cd83ed73eac6689e0e094fdd6446b5a0a816",
    ),
    "directed/celegans_data.mat": (
        "arbenson/higher-order-organization-matlab",
        "3b5be032e625dc087cdf05832c86febaf527b14d",
        "celegans_data.mat",
        "04ccea2b8dfe5471b81d892637eb8f2cc8437bb32e537b2e704ad4a8eab8793d",
    ),
    "directed/foodweb_data.mat": (
        "arbenson/higher-order-organization-matlab",
        "3b5be032e625dc087cdf05832c86febaf527b14d",
        "foodweb_data.mat",
        "552606e4d8dffb426d3fa18d549269cdd3eaf628b0afa02e7d4f3580b6d7e755",
    ),
    "directed/ecoli_transcription.txt": (
        "deangeckt/network_motifs",
        "f15221ddfe2e70142948bc3a7730c1e6cbecd4a9",
        "networks/data/Uri_Alon_2002/coliInterNoAutoRegVec.txt",
        "7eda3f73bdba7abbe4098d7a3b40382c1ba24617f89f8b52830c6c2b6d1f2de4",
    ),
    "directed/macaque47.mat": (
        "brainlife/BCT",
        "b7f59ebcf0b4f4979ab3914e30c61eaf345b11d5",
        "BCT/2019_03_03_BCT/data_and_demos/macaque47.mat",
        "df2a898b9f24d60e53c4f666f95577ad8fbf0121a037a7268199324d2b2a39f5",
    ),
    "yeast/string_v12_subset.txt": (
        "yonoron/MATH3888-GroupE",
        "ed56c090ce2fc5dc6339562e460e6fe0c07edaff",
        "Data/largestComponentData_with_weight.txt",
        "dca45798d1fca734d5f758ab955364cf25e91e1f6bae7c7bc32588b91e941aee",
    ),
    "yeast/krogan2006_extended.txt": (
        "SaraOmranian/PC2P",
        "960811d9f49fbbe8b07b3a9521de972c788ecf0d",
        "Yeast/KroganExt/krogan2006_extended.txt",
        "48beb762a4e97c45b6ccbe6a7ee06b1598fe41ef3e8676cd8532cd4939c84179",
    ),
    "yeast/SGD_features.tab": (
        "barrypyoung/balony",
        "043c96e28f1e05ea3eaa3340eda414cd7d5a1421",
        "SGD_features.tab",
        "82f2de688b4304ce992b92b378a400f2774a77f7d138fd642c4c6453f2fb14c3",
    ),
    "yeast/go_slim_mapping.tab": (
        "F3licity/Edith",
        "4abc1712b631e92f4a2d566d71e3ad80d91d4cc7",
        "go_slim_mapping.tab",
        "a54bc5303229146b3daa4143f355929a19baebceb6f65c603fd0508939a78243",
    ),
    "yeast/goslim_yeast.obo": (
        "NickJDnid16/Lethality_Prediction_Yeast",
        "72ef769dffa7798000f1b8b4449b47317028b6e2",
        "goslim_yeast.obo",
        "1711d82f55eaf82d3745e4ea23e91b475edc52e98815f958a13593418ed9461e",
    ),
    "brain/eeglab_data.set": (
        "sccn/eeglab",
        "94b8557aa27484c4e2cb4775315802d420b93f32",
        "sample_data/eeglab_data.set",
        "27594dc378685d25d5f5f762f4f8332e7a3d988b6d5d41832bb2252d93988718",
    ),
    "brain/eeglab_data.fdt": (
        "sccn/eeglab",
        "94b8557aa27484c4e2cb4775315802d420b93f32",
        "sample_data/eeglab_data.fdt",
        "3ec388b9a080c723c00cd380403d64cc754929d828375bbd53bd83b468136759",
    ),
    "brain/eeglab_chan32.locs": (
        "sccn/eeglab",
        "94b8557aa27484c4e2cb4775315802d420b93f32",
        "sample_data/eeglab_chan32.locs",
        "c74c38260064ae042f482c00d114cab85219bcdfe2639daf839252338417a264",
    ),
    "brain/Coactivation_matrix.mat": (
        "brainlife/BCT",
        "b7f59ebcf0b4f4979ab3914e30c61eaf345b11d5",
        "BCT/2019_03_03_BCT/data_and_demos/Coactivation_matrix.mat",
        "0b1aea5db9ac2fb10d3ccdafbc7e636e67cb5bafbbddcaca95d7ddd1a8ca81dd",
    ),
    "microbiome/nonsmoker.csv": (
        "solislemuslab/minaa",
        "38795c75b78759750f459971bc543524c029a9b3",
        "examples/g.csv",
        "b0fc7f06d57c96ec85f77f2ab538ee4a9d909c16b0c367ce074050a25d97ea45",
    ),
    "microbiome/smoker.csv": (
        "solislemuslab/minaa",
        "38795c75b78759750f459971bc543524c029a9b3",
        "examples/h.csv",
        "0144cf50d881fb0a8824311ec03a4c0b4665dbf8fa515642e9933bed42868dac",
    ),
    "microbiome/bio.csv": (
        "solislemuslab/minaa",
        "38795c75b78759750f459971bc543524c029a9b3",
        "examples/bio.csv",
        "90defb61eae6a55b20ac1f51c0a36fcc1d5a15ad2820047a840c0d9e2bf48c7e",
    ),
    "spatial/Adjacency_matrices.zip": (
        "SoleneS/RW_lymph_node",
        "513a4736957457ea9b26c25d70270905ae1bf765",
        "Adjacency_matrices.zip",
        "git:9aa20caf3ea296c611b58e8c39e319c5eb9f585e",
    ),
}
SCHIZOPHRENIA = {
    "matrices.mat": "52ff71526912c8cbe3f93c1680a55c518232285ac9ce575e0691241fc317a7f3",
    "designMatrix.txt": "db96845eaa37126fac116661d05ac228b92646fef997f933ff7824931114cf5e",
    "COG.txt": "88c07f38bd28973c2c384378f466920dc14abbe36987bdb4ebe3495ea2c2bdf5",
    "nodeLabels.txt": "a7cdf88bfdd6809aff88d145b72275365bb3c94dd5ec5151301630f11836f9fc",
}
MYCELIA = {
    "Pi 18C day 8 002-results.xlsx": "b60f71e0ed149150b1a59f2f34a7213415e292b44b50b6ee407a43095970931e",
    "Pi 18C day 8 003-results.xlsx": "3bfb370cfca7ee3c7c568bd8c732ed78b218ac7b7e28e0df494dd27b8f5988b3",
    "Pi 18C day 8 004-results.xlsx": "cb904d480f33506ca8f6c79d972c0a5510703d17087692ccc61127085adbcea5",
    "Rb_ctrl1_d8_2-results.xlsx": "c7bf3a5543b90589a8f2ca90cf01369b1361dee7eee3ff9e5be72b0024b61009",
    "Rb_ctrl1_d8_3-results.xlsx": "f813b7dfb7e4fa6bbf896a71fc7482bb38743c797c9263819388ce29acef77bc",
    "Rb_ctrl1_d8_4-results.xlsx": "50c1d30b2bd2c6f78269e0662691387f79f15df4ec8a52cd0110f6193ae37c0c",
    "Rb_ctrl1_d8_5-results.xlsx": "4176be318d37d55206edb20b20b006ee49c1b3e0c5058a03ad9b79a1e14a7eaa",
}
_NBS_TOOLBOX = ("SNeuroble/NBS_benchmarking", "074f9781d1d77883261833f95f080a14d25bab13")
_FUNGAL_NETWORKS = ("aguilart/Fungal_Networks", "df7f55a4fa7fbd76877cf9cbbbf9e4052b682b89")
_ON_GITHUB |= {
    f"cohorts/schizophrenia/{name}": (*_NBS_TOOLBOX, f"NBS1.2/SchizophreniaExample/{name}", checksum)
    for name, checksum in SCHIZOPHRENIA.items()
}
_ON_GITHUB |= {
    f"cohorts/fungi/{name}": (*_FUNGAL_NETWORKS, f"ISMEJ_C_data/{name}", checksum) for name, checksum in MYCELIA.items()
}


def source(file: str) -> Download:
    repository, commit, path, checksum = _ON_GITHUB[file]
    return Download(file, f"https://raw.githubusercontent.com/{repository}/{commit}/{quote(path)}", checksum)
